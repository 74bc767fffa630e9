//! The words of a command, and the placeholders in them.

/// Part of a word.
#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    Placeholder(String),
}

/// One word of a command. Only a name in braces is a placeholder, so that the braces of an awk
/// program or of JSON stay as they are. `{{name}}` stands for `{name}` itself.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Word(Vec<Piece>);

impl Word {
    pub fn new(mut text: &str) -> Self {
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        let (mut pieces, mut plain) = (Vec::new(), String::new());
        while let Some((before, after)) = text.split_once('{') {
            plain += before;
            let escaped = after
                .strip_prefix('{')
                .and_then(|inner| inner.split_once("}}"));
            text = if let Some((name, rest)) = escaped.filter(|(name, _)| is_name(name)) {
                plain += &format!("{{{name}}}");
                rest
            } else if let Some((name, rest)) =
                after.split_once('}').filter(|(name, _)| is_name(name))
            {
                pieces.extend([
                    Piece::Text(std::mem::take(&mut plain)),
                    Piece::Placeholder(name.to_owned()),
                ]);
                rest
            } else {
                plain.push('{');
                after
            };
        }
        pieces.push(Piece::Text(plain + text));
        Self(pieces)
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Placeholder(name) => Some(name.as_str()),
            Piece::Text(_) => None,
        })
    }

    /// Fills in the placeholders that have a value. Braces in a value are just text.
    pub fn fill(&self, value: impl Fn(&str) -> Option<String>) -> Self {
        let fill = |piece: &Piece| match piece {
            Piece::Placeholder(name) => value(name).map_or_else(|| piece.clone(), Piece::Text),
            Piece::Text(_) => piece.clone(),
        };
        Self(self.0.iter().map(fill).collect())
    }

    pub fn text(&self) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Placeholder(name) => format!("{{{name}}}"),
        };
        self.0.iter().map(text).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_in_braces_is_filled_in_and_only_once() {
        for (word, filled) in [
            ("--t={t}{t}", "--t={seed}{seed}"),
            ("{ print $1 }", "{ print $1 }"),
            ("{\"a\": {seed}}", "{\"a\": 7}"),
            ("${{HOME}}", "${HOME}"),
            ("{}{{", "{}{{"),
        ] {
            let word = Word::new(word).fill(|name| (name == "t").then(|| "{seed}".to_owned()));
            assert_eq!(word.fill(|_| Some("7".to_owned())).text(), filled);
        }
    }
}
