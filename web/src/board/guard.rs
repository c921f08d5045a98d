//! Who may speak to the server. Any site that the person visits can send requests to 127.0.0.1, and
//! so can any other user of the machine.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use constant_time_eq::constant_time_eq;

/// The page loads nothing from elsewhere, runs no script but its own, and is in nobody's frame.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

pub(super) struct Guard {
    port: u16,
    /// The first part of every path, so that the page's relative addresses all have it.
    token: String,
}

impl Guard {
    pub(super) fn new(port: u16) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(secret)) })
    }

    pub(super) fn root(&self) -> String {
        format!("/{}/", self.token)
    }

    pub(super) fn address(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.root())
    }

    /// A site can have its own name lead to 127.0.0.1, but the browser still sends that name.
    fn is_ours(&self, authority: &str) -> bool {
        let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
        matches!(host, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }

    fn admits(&self, request: &Request) -> bool {
        let names_us = |value: &HeaderValue, scheme: &str| {
            let authority = value.to_str().ok().and_then(|text| text.strip_prefix(scheme));
            authority.is_some_and(|authority| self.is_ours(authority))
        };
        let all = |name, scheme| {
            request.headers().get_all(name).iter().all(|value| names_us(value, scheme))
        };
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        constant_time_eq(token.as_bytes(), self.token.as_bytes())
            && request.headers().contains_key(header::HOST)
            && all(header::HOST, "")
            && all(header::ORIGIN, "http://")
    }
}

/// Stands before every route, and before the lack of one.
pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = if guard.admits(&request) {
        next.run(request).await
    } else {
        let advice = "Open the address that 'reedswitch board' printed. Each run has its own.\n";
        (StatusCode::FORBIDDEN, advice).into_response()
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
