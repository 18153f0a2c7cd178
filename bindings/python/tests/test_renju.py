import pickle

import pytest

import inarow


def test_the_engine_plays_an_opening_through():
    engine, opening = inarow.Engine("renju", hash_mb=1), inarow.Opening("soosyrv-8 h8 h9 i9")
    assert (opening.actor, opening.position.opening_name) == ("o", "Kagetsu (D4)")
    with pytest.raises(ValueError, match="from 1 to 8"):
        opening.play("g7 declare 9")
    while not opening.is_over:
        opening = opening.play(engine.take_step(opening, nodes=1000))
    assert len(opening.offers) == opening.declared and opening.position.moves[4] in opening.offers
    assert pickle.loads(pickle.dumps(opening)) == opening


def test_offers_are_distinct_and_have_chances():
    four = inarow.Position("renju", "h8 h9 f8 f9")
    lines = inarow.Engine("renju", hash_mb=1).rank_offers(four, 300, depth=1).lines
    assert len({"e9", "i9"} & {line.pv[0] for line in lines}) == 1
    assert four.chances(lines[0].score).expected > four.chances(lines[-1].score).expected


def test_a_pass_takes_the_draw_in_a_lost_game():
    position = inarow.Position("renju", "h8 a1 h9 a3 h10 a5 h11 o1 pass")
    assert inarow.Engine("renju", hash_mb=1).search(position, depth=2, may_pass=True).best == "pass"
    assert position.play("pass").outcome == "draw" and position.mirror().moves[-1] == "pass"


@pytest.mark.parametrize("name", ["tree.lib", "tree.sgf"])
def test_a_tree_is_saved_and_walked(tmp_path, name):
    tree = inarow.GameTree()
    first = tree.root.add("h8", "花月\nmore")
    first.labels = {"h9": "A", "a1": "x"}
    first.add("h9").add("i9").marked = True
    first.add("i9").add("pass")
    tree.save(tmp_path / name)
    (read,) = inarow.read_trees(tmp_path / name)
    gists = [
        [(node.moves, node.comment, node.marked, node.labels) for node in each.root.walk()]
        for each in (tree, read)
    ]
    assert gists[0] == gists[1]
    assert "% for Black" in read.annotated(depth=1).root.children[0].comment

    first.add("h8")
    with pytest.raises(ValueError, match="occupied"):
        tree.save(tmp_path / name)
