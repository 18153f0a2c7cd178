//! The page's files, built into the binary.

use super::reply::{self, Reply};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../web/page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embedded![
    "index.html",
    "icon.svg",
    "page.css",
    "board.css",
    "analysis.js",
    "api.js",
    "art.js",
    "backend.js",
    "board.js",
    "controls.js",
    "dom.js",
    "editor.js",
    "forced-win.js",
    "game.js",
    "graph.js",
    "keys.js",
    "library.js",
    "link.js",
    "main.js",
    "moves.js",
    "my-games.js",
    "names.js",
    "open.js",
    "picker.js",
    "preview.js",
    "puzzles.js",
    "review.js",
    "saved.js",
    "session.js",
    "setup.js",
    "share.js",
    "status.js",
    "swap2.js",
    "threats.js",
    "tree.js",
];

pub(super) fn file(path: &str) -> Option<Reply> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let &(name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let content_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    Some(reply::whole(content_type, text))
}
