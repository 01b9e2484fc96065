//! Where a redirect leads.

use http::header::LOCATION;
use http::{Response, Uri};

use super::{http_url, is_https};

/// The `Location` of an answer that is a redirect.
pub(in crate::cluster::live) fn location<B>(response: &Response<B>) -> Option<&[u8]> {
    let is_redirect = matches!(response.status().as_u16(), 301 | 302 | 303 | 307 | 308);
    let location = response.headers().get(LOCATION).filter(|_| is_redirect)?;
    Some(location.as_bytes())
}

/// `None` unless it leads to an HTTP or HTTPS address.
pub(in crate::cluster::live) fn resolve(from: &Uri, location: &[u8]) -> Option<Uri> {
    let location = str::from_utf8(location).ok()?;
    let (scheme, authority, path) = (from.scheme()?, from.authority()?, from.path());
    let first_segment = location.split(['/', '?']).next()?;
    let whole = if first_segment.contains(':') {
        location.to_owned()
    } else if location.starts_with("//") {
        format!("{scheme}:{location}")
    } else if location.starts_with('/') {
        format!("{scheme}://{authority}{location}")
    } else if location.starts_with('?') {
        format!("{scheme}://{authority}{path}{location}")
    } else {
        let (folder, _) = path.rsplit_once('/')?;
        format!("{scheme}://{authority}{folder}/{location}")
    };
    http_url(&whole)
}

/// Whether both have one scheme, host and port.
pub(in crate::cluster::live) fn is_same_origin(one: &Uri, other: &Uri) -> bool {
    let origin = |url: &Uri| {
        let usual_port = if is_https(url) { 443 } else { 80 };
        let host = url.host().map(str::to_ascii_lowercase);
        (is_https(url), host, url.port_u16().unwrap_or(usual_port))
    };
    origin(one) == origin(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_is_resolved_and_its_origin_compared() {
        let from: Uri = "https://k8s.test/a/b?c".parse().unwrap();
        for (location, url, is_same) in [
            ("/d?e=f:g#h", "https://k8s.test/d?e=f:g", true),
            ("d/e", "https://k8s.test/a/d/e", true),
            ("?d=e:f", "https://k8s.test/a/b?d=e:f", true),
            ("HTTPS://K8S.test:443/d", "https://K8S.test:443/d", true),
            ("//other.test/d", "https://other.test/d", false),
            ("https://k8s.test:444/", "https://k8s.test:444/", false),
            ("http://k8s.test:443/", "http://k8s.test:443/", false),
            ("https://a.k8s.test/", "https://a.k8s.test/", false),
            (
                "https://k8s.test@b.test/",
                "https://k8s.test@b.test/",
                false,
            ),
        ] {
            let found = resolve(&from, location.as_bytes()).unwrap();
            assert_eq!(found.to_string(), url);
            assert_eq!(is_same_origin(&from, &found), is_same, "{location}");
        }
        for location in ["ftp://k8s.test/", "file:///a", "k8s.test:443", "/a b"] {
            assert_eq!(resolve(&from, location.as_bytes()), None, "{location}");
        }
    }
}
