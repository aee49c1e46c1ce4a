//! Labels. They are set in a fixed-width font, so their size is known without a font file.

use quick_xml::escape::escape;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::printable::printable;

/// A character's width in a fixed-width font, as a share of the font's size.
const ADVANCE: f64 = 0.61;
const MAX_COLUMNS: usize = 30;
/// A longer label is cut short, and its tooltip has the rest.
const MAX_LINES: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum LabelStyle {
    Name,
    Detail,
    Loss,
}

impl LabelStyle {
    fn size(self) -> f64 {
        match self {
            Self::Name => 13.0,
            Self::Detail | Self::Loss => 11.0,
        }
    }

    fn attributes(self) -> &'static str {
        match self {
            Self::Name => r##"class="name" font-size="13" font-weight="600" fill="#1f2430""##,
            Self::Detail => r#"class="detail""#,
            Self::Loss => r##"class="loss" font-weight="600" fill="#b42331""##,
        }
    }
}

#[derive(Clone)]
pub(super) struct DrawnLabel {
    whole: String,
    lines: Vec<String>,
    style: LabelStyle,
}

impl DrawnLabel {
    pub(super) fn new(text: &str, style: LabelStyle) -> Self {
        // XML has no way to write the last two characters.
        let whole = printable(&text.replace('\n', " "));
        Self { lines: wrap(&whole), whole, style }
    }

    pub(super) fn width(&self) -> f64 {
        let columns = self.lines.iter().map(|line| line.width()).max().unwrap_or_default();
        (columns as f64 * self.style.size() * ADVANCE).ceil()
    }

    pub(super) fn height(&self) -> f64 {
        self.lines.len() as f64 * self.line_height()
    }

    /// Centred on `x`, from `top` down.
    pub(super) fn draw(&self, x: f64, top: f64) -> String {
        let line = |(number, line): (usize, &String)| {
            let y = top + number as f64 * self.line_height() + self.style.size();
            format!(r#"<text x="{x}" y="{y}" {}>{}</text>"#, self.style.attributes(), escape(line))
        };
        self.lines.iter().enumerate().map(line).collect()
    }

    pub(super) fn tooltip(labels: &[Self]) -> String {
        let texts: Vec<_> = labels.iter().map(|label| escape(label.whole.trim())).collect();
        format!("<title>{}</title>", texts.join("\n"))
    }

    fn line_height(&self) -> f64 {
        self.style.size() + 4.0
    }
}

fn wrap(text: &str) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace() {
        let has_room = lines.len() < MAX_LINES;
        match lines.last_mut() {
            Some(line) if line.width() + word.width() < MAX_COLUMNS => line.extend([" ", word]),
            Some(line) if !has_room => {
                line.push('…');
                break;
            }
            _ => lines.push(shortened(word)),
        }
    }
    lines
}

fn shortened(word: &str) -> String {
    let mut columns = 0;
    let fits = |character: &char| {
        columns += character.width().unwrap_or_default();
        columns <= MAX_COLUMNS
    };
    let kept: String = word.chars().take_while(fits).collect();
    if kept.len() < word.len() { kept + "…" } else { kept }
}
