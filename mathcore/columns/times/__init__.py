"""A column read as times: dates, or periods such as months that count on from year to year."""
