//! The objects that a cause says don't exist.

use super::cause::Cause;

impl Cause {
    /// The type and the name of each object that Kubernetes could not find, as in `secret "db-login" not found`.
    ///
    /// Kubernetes tries again only after a back-off, so the cause outlasts the object's creation.
    pub fn missing_objects(&self) -> Vec<(&str, &str)> {
        // With an exit code, the words may be a program's own.
        let message = self.message().filter(|_| self.exit_code().is_none());
        let message = message.unwrap_or_default();
        let ends = message.match_indices("\" not found");
        let named = ends.filter_map(|(end, _)| {
            let (before, name) = message[..end].rsplit_once('"')?;
            let is_in_type = |c: char| c.is_ascii_alphanumeric() || c == '.' || c == '-';
            let type_ = before
                .strip_suffix(' ')?
                .rsplit(|c| !is_in_type(c))
                .next()?;
            (!type_.is_empty() && !name.is_empty()).then_some((type_, name))
        });
        named.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_read_from_the_api_servers_wording() {
        for (message, expected) in [
            (r#"secret "db" not found"#, &[("secret", "db")][..]),
            (
                r#"pods "a-" is forbidden: error looking up service account p/x: serviceaccount "x" not found"#,
                &[("serviceaccount", "x")],
            ),
            (
                r#"[secret "a" not found, configmap "b" not found]"#,
                &[("secret", "a"), ("configmap", "b")],
            ),
            (r#""a" not found; image not found; x "" not found"#, &[]),
        ] {
            let cause = Cause::waiting("Any", message.to_owned());
            assert_eq!(cause.missing_objects(), expected);
        }
    }
}
