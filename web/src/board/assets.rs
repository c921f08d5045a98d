//! The page's files, which are part of the binary.

use axum::http::header;
use axum::response::{Html, IntoResponse, Response};

macro_rules! page {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../page/", $name)))),*] };
}

#[rustfmt::skip]
const FILES: &[(&str, &str)] = page![
    "theme.css", "board.css", "graph.css", "review.css",
    "app/shell.css", "app/sensor.css", "app/views.css", "app/icon.svg",
    "dom.js", "placement.js", "pieces.js", "board.js", "graph.js",
    "reviewed.js", "review-panels.js", "review.js",
    "app/main.js", "app/link.js", "app/widgets.js", "app/sheet.js", "app/sound.js",
    "app/sensor.js", "app/gestures.js", "app/promotion.js", "app/move-list.js",
    "app/play.js", "app/seat.js", "app/opponent.js", "app/play-sheets.js",
    "app/analyse.js", "app/lines.js", "app/notes.js", "app/reviewing.js", "app/trial.js",
    "app/solve.js",
    "app/editor.js", "app/files.js", "app/settings.js", "app/help.js",
];

/// It names every file at once, so that the browser need not find them import by import.
pub(super) fn page() -> Html<String> {
    let link = |&(name, _): &(&str, &str)| {
        let relation = match name.rsplit_once('.') {
            Some((_, "css")) => "stylesheet",
            Some((_, "js")) => "modulepreload",
            _ => "icon",
        };
        format!(r#"<link rel="{relation}" href="page/{name}">"#)
    };
    let links = FILES.iter().map(link).collect::<Vec<_>>().join("\n");
    Html(include_str!("../../page/app/index.html").replace("<!-- files -->", &links))
}

pub(super) fn find(name: &str) -> Option<Response> {
    let &(_, text) = FILES.iter().find(|&&(known, _)| known == name)?;
    let kind = match name.rsplit_once('.') {
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "js")) => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    Some(([(header::CONTENT_TYPE, kind)], text).into_response())
}

#[test]
fn every_module_that_is_imported_is_served() {
    for &(name, source) in FILES {
        let imports = source.lines().filter(|line| line.starts_with("import "));
        for path in imports.filter_map(|line| line.split('"').nth(1)) {
            let folder =
                if name.starts_with("app/") && path.starts_with("./") { "app/" } else { "" };
            let wanted = format!("{folder}{}", path.trim_start_matches(['.', '/']));
            assert!(find(&wanted).is_some(), "{name} imports {wanted}");
        }
    }
}
