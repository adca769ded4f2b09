// A click is lost if its button moves between the press and the release, so replies wait for the release.

let released = Promise.resolve();

export const pressEnded = () => released;

export function watchPresses() {
  addEventListener("pointerdown", ({ target, button }) => {
    // A drag needs its results as it goes, and an open menu keeps the release to itself.
    if (button !== 0 || target.closest("[type=range], .handle, select")) return;
    released = new Promise((resolve) => {
      const listening = new AbortController();
      const release = () => {
        listening.abort();
        setTimeout(resolve); // after the click
      };
      for (const name of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(name, release, listening);
    });
  });
}
