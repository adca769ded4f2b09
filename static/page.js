// The two parts of a lesson's page that the other modules work on.

export const form = document.querySelector("#inputs");
export const result = document.querySelector("#result");
