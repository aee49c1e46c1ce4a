//! Numbers and lists as they stand in a message.

/// `1234.50` with this decimal mark, and the other of `.` and `,` between its thousands.
pub(crate) fn in_thousands(digits: &str, decimal_mark: char) -> String {
    let point = digits.find('.').unwrap_or(digits.len());
    let mut grouped = String::new();
    for (at, digit) in digits.char_indices() {
        if (1..point).contains(&at) && (point - at).is_multiple_of(3) {
            grouped.push(if decimal_mark == ',' { '.' } else { ',' });
        }
        grouped.push(if digit == '.' { decimal_mark } else { digit });
    }
    grouped
}

pub(crate) fn list(items: &[String], conjunction: &str) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Labels, each with its value.
pub(crate) fn labelled(values: &[(String, String)]) -> String {
    values.iter().map(|(label, value)| format!("{label}: {value}")).collect::<Vec<_>>().join(", ")
}
