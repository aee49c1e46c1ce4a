//! Keys and values, and how each of the two forms lays them out.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Line,
    Yaml,
}

pub(super) enum Node {
    /// A message or a regex, which is quoted.
    Text(String),
    /// A name, a number, an expression or a list on one line.
    Bare(String),
    Map(Map),
    List(Vec<Map>),
}

/// Keys are as the line form writes them.
#[derive(Default)]
pub(super) struct Map(Vec<(String, Node)>);

pub(super) fn text(text: impl Into<String>) -> Node {
    Node::Text(text.into())
}

pub(super) fn bare(value: impl ToString) -> Node {
    Node::Bare(value.to_string())
}

impl Map {
    /// Adds the key, unless its value is absent or an empty block.
    pub(super) fn with(mut self, key: &str, value: impl Into<Option<Node>>) -> Self {
        match value.into() {
            Some(Node::Map(Map(entries))) if entries.is_empty() => {}
            Some(Node::List(items)) if items.is_empty() => {}
            Some(value) => self.0.push((key.to_owned(), value)),
            None => {}
        }
        self
    }

    pub(super) fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub(super) fn lines(&self, form: Form) -> Vec<String> {
        let mut lines = Vec::new();
        for (key, value) in &self.0 {
            let key = if form == Form::Yaml { key.to_lowercase() } else { key.clone() };
            let (beside, below) = match (value, form) {
                (Node::Text(text), Form::Line) => (format!("\"{text}\""), Vec::new()),
                (Node::Text(text), Form::Yaml) => (format!("'{text}'"), Vec::new()),
                (Node::Bare(value), Form::Yaml) if value.contains(": ") => (format!("'{value}'"), Vec::new()),
                (Node::Bare(value), _) => (value.clone(), Vec::new()),
                (Node::Map(map), _) => (String::new(), map.lines(form)),
                (Node::List(items), _) => (String::new(), items.iter().flat_map(|item| item.item(form)).collect()),
            };
            lines.push(format!("{key}: {beside}").trim_end().to_owned());
            lines.extend(below.iter().map(|line| format!("  {line}")));
        }
        lines
    }

    fn item(&self, form: Form) -> Vec<String> {
        let lines = self.lines(form).into_iter().enumerate();
        lines.map(|(index, line)| format!("{} {line}", if index == 0 { '-' } else { ' ' })).collect()
    }
}

impl FromIterator<(String, Node)> for Map {
    fn from_iter<I: IntoIterator<Item = (String, Node)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}
