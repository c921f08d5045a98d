//! Reedswitch in a browser. The JavaScript and CSS are in `page/`, and are embedded as they are.

pub mod report;
