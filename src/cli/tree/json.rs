//! A search tree for programs.

use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};

use inarow_core::game::{Move, Position};
use inarow_core::search::{SearchNode, SearchTree, TreeRequest, TreeValue, ValueBound};

/// Above every leaf value, so that all values compare as numbers.
const WIN: i32 = 1_000_000;

pub(super) fn write_json(
    tree: &SearchTree,
    position: &Position,
    request: TreeRequest,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::new(&mut *out);
    let mut fields = serializer.serialize_map(None)?;
    fields.serialize_entry("game", &position.game().to_string())?;
    fields.serialize_entry("fen", &position.fen())?;
    fields.serialize_entry("algorithm", if request.prunes { "alphabeta" } else { "minimax" })?;
    fields.serialize_entry("depth", &request.depth)?;
    fields.serialize_entry("win_distance", &request.win_distance)?;
    fields.serialize_entry("nodes", &tree.size)?;
    fields.serialize_entry("cut_offs", &tree.cut_offs)?;
    fields.serialize_entry("root", &JsonNode(&tree.root))?;
    fields.end()?;
    writeln!(out)
}

struct JsonNode<'a>(&'a SearchNode);

impl Serialize for JsonNode<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(node) = self;
        let bound = match node.bound {
            ValueBound::Exact => "exact",
            ValueBound::Lower => "lower",
            ValueBound::Upper => "upper",
        };
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("move", &node.played.as_ref().map(Move::to_string))?;
        fields.serialize_entry("type", if node.is_max { "max" } else { "min" })?;
        fields.serialize_entry("alpha", &node.window[0].map(number))?;
        fields.serialize_entry("beta", &node.window[1].map(number))?;
        fields.serialize_entry("value", &number(node.value))?;
        fields.serialize_entry("bound", bound)?;
        fields.serialize_entry("best", &node.is_best)?;
        fields.serialize_entry("cut", &node.cut.iter().map(Move::to_string).collect::<Vec<_>>())?;
        fields.serialize_entry("children", &node.children.iter().map(JsonNode).collect::<Vec<_>>())?;
        fields.end()
    }
}

fn number(value: TreeValue) -> i32 {
    match value {
        TreeValue::Number(number) => number,
        TreeValue::Win(ply) => WIN - ply.unwrap_or(0) as i32,
        TreeValue::Loss(ply) => ply.unwrap_or(0) as i32 - WIN,
    }
}
