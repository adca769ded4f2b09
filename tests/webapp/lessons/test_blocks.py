from mathcore.worked import Table
from webapp.lessons.blocks import Listing, Prose

TABLE = Table(["a", "b", "c"], [[n, 2 * n, 3 * n] for n in range(1200)], ["x", "y", "z"])


def test_a_listing_that_fits_is_left_alone():
    listing = Listing("all", "All", TABLE)
    assert listing.first(1200, 3) is listing


def test_a_cut_listing_says_so_after_its_own_note_and_downloads_whole():
    cut = Listing("all", "All", TABLE, Prose("From seed $seed.", seed=4)).first(2, 2)
    assert cut.table == Table(["a", "b"], [[0, 0], [1, 2]], ["x", "y"])
    assert cut.whole is TABLE
    assert cut.note.values == {"seed": 4}
    assert cut.note.text == (
        "From seed $seed. These are the first 2 of 1,200 rows and 2 of 3 columns. "
        "The download has them all."
    )


def test_a_cut_listing_keeps_a_download_of_its_own():
    plain = Table(["a"], [[1]])
    cut = Listing("all", "All", TABLE, whole=plain).first(columns=1)
    assert cut.whole is plain
    assert cut.note.text == "These are the first 1 of 3 columns. The download has them all."
