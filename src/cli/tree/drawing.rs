//! A search tree as indented text, for Graphviz, or as JSON.

use std::io::{self, Write};

use inarow_core::game::{Move, Position};
use inarow_core::search::{SearchNode, SearchTree, TreeRequest, TreeValue, ValueBound};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

/// In JSON a win is above every leaf value, so that all values compare as numbers.
const WIN: i32 = 1_000_000;

pub(super) struct Drawing {
    pub tree: SearchTree,
    pub position: Position,
    pub request: TreeRequest,
}

impl Drawing {
    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}\n{}", self.heading(), self.label(&self.tree.root, " "))?;
        self.write_branches(&self.tree.root, "", out)
    }

    fn write_branches(&self, node: &SearchNode, indent: &str, out: &mut impl Write) -> io::Result<()> {
        for (index, child) in node.children.iter().enumerate() {
            let is_last = index + 1 == node.children.len() && node.cut.is_empty();
            let (branch, below) = if is_last { ("└─", "   ") } else { ("├─", "│  ") };
            let star = if child.is_best { " *" } else { "" };
            writeln!(out, "{indent}{branch} {} {}{star}", move_name(child), self.label(child, " "))?;
            self.write_branches(child, &format!("{indent}{below}"), out)?;
        }
        if node.cut.is_empty() { Ok(()) } else { writeln!(out, "{indent}└─ {}", cut_label(&node.cut)) }
    }

    pub fn write_dot(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "digraph tree {{\n  label=\"{}\"; labelloc=t; ordering=out;", self.heading())?;
        self.write_dot_node(&self.tree.root, &mut 0, out)?;
        writeln!(out, "}}")
    }

    /// Nodes are numbered in the order of the search, and `last` is the number of this one.
    fn write_dot_node(&self, node: &SearchNode, last: &mut u64, out: &mut impl Write) -> io::Result<()> {
        let number = *last;
        let shape = match node.is_max {
            _ if node.children.is_empty() => "plain",
            true => "box",
            false => "ellipse",
        };
        writeln!(out, "  n{number} [shape={shape}, label=\"{}\"];", self.label(node, "\\n"))?;
        for child in &node.children {
            *last += 1;
            let style = if child.is_best { ", penwidth=3" } else { "" };
            writeln!(out, "  n{number} -> n{last} [label=\" {}\"{style}];", move_name(child))?;
            self.write_dot_node(child, last, out)?;
        }
        if !node.cut.is_empty() {
            writeln!(out, "  cut{number} [shape=plain, fontcolor=red, label=\"{}\"];", cut_label(&node.cut))?;
            writeln!(out, "  n{number} -> cut{number} [style=dashed, color=red];")?;
        }
        Ok(())
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { tree, position, request: TreeRequest { prunes, win_distance, depth, .. } } = self;
        let fields = json!({
            "game": position.game().to_string(), "fen": position.fen(), "depth": depth, "win_distance": win_distance,
            "algorithm": if *prunes { "alphabeta" } else { "minimax" }, "nodes": tree.size, "cut_offs": tree.cut_offs,
        });
        serde_json::to_writer(&mut *out, &JsonTree { fields, root: JsonNode(&tree.root) })?;
        writeln!(out)
    }

    fn heading(&self) -> String {
        let (SearchTree { size, cut_offs, .. }, depth) = (&self.tree, self.request.depth);
        let max = self.position.to_move();
        match self.request.prunes {
            true => format!("alphabeta to depth {depth}, {max} is max: nodes {size}, cut-offs {cut_offs}"),
            false => format!("minimax to depth {depth}, {max} is max: nodes {size}"),
        }
    }

    fn label(&self, node: &SearchNode, gap: &str) -> String {
        let relation = match node.bound {
            ValueBound::Exact => "=",
            ValueBound::Lower => ">=",
            ValueBound::Upper => "<=",
        };
        let value = format!("{relation} {}", spelt(node.value));
        let kind = if node.is_max { "max" } else { "min" };
        match node.window {
            _ if node.children.is_empty() => value,
            _ if !self.request.prunes => format!("{kind}{gap}{value}"),
            [alpha, beta] => {
                let (alpha, beta) = (alpha.map_or("-inf".into(), spelt), beta.map_or("inf".into(), spelt));
                format!("{kind} [{alpha}, {beta}]{gap}{value}")
            }
        }
    }
}

#[derive(Serialize)]
struct JsonTree<'a> {
    #[serde(flatten)]
    fields: serde_json::Value,
    root: JsonNode<'a>,
}

/// Is written as it is walked, since a tree may have millions of nodes.
struct JsonNode<'a>(&'a SearchNode);

impl Serialize for JsonNode<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(node) = self;
        let number = |value| match value {
            TreeValue::Number(number) => number,
            TreeValue::Win(ply) => WIN - ply.unwrap_or(0) as i32,
            TreeValue::Loss(ply) => ply.unwrap_or(0) as i32 - WIN,
        };
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("move", &node.played.as_ref().map(Move::to_string))?;
        fields.serialize_entry("type", if node.is_max { "max" } else { "min" })?;
        fields.serialize_entry("alpha", &node.window[0].map(number))?;
        fields.serialize_entry("beta", &node.window[1].map(number))?;
        fields.serialize_entry("value", &number(node.value))?;
        fields.serialize_entry("bound", &format!("{:?}", node.bound).to_lowercase())?;
        fields.serialize_entry("best", &node.is_best)?;
        fields.serialize_entry("cut", &node.cut.iter().map(Move::to_string).collect::<Vec<_>>())?;
        fields.serialize_entry("children", &node.children.iter().map(JsonNode).collect::<Vec<_>>())?;
        fields.end()
    }
}

fn move_name(node: &SearchNode) -> String {
    node.played.as_ref().map(Move::to_string).unwrap_or_default()
}

fn spelt(value: TreeValue) -> String {
    match value {
        TreeValue::Number(number) => number.to_string(),
        TreeValue::Win(None) => "win".into(),
        TreeValue::Loss(None) => "loss".into(),
        TreeValue::Win(Some(ply)) => format!("win@{ply}"),
        TreeValue::Loss(Some(ply)) => format!("loss@{ply}"),
    }
}

fn cut_label(moves: &[Move]) -> String {
    const MOST_NAMED: usize = 8;
    let names: Vec<String> = moves.iter().take(MOST_NAMED).map(Move::to_string).collect();
    match moves.len() - names.len() {
        0 => format!("cut {}", names.join(" ")),
        more => format!("cut {} and {more} more", names.join(" ")),
    }
}
