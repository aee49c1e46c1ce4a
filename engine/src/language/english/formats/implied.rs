//! Tells from a field's name and prompt that it asks for a surname or a date of birth.

use crate::language::english::English;
use crate::language::interface::{FieldWords, Implied, Utterance};
use crate::language::shared::traits::{question, spaced};

const SURNAME: &[&str] = &["surname", "lastname", "last name", "family name"];
const BIRTH_DATE: &[&str] = &["dob", "d . o . b", "date of birth", "birth date", "birthdate", "dateofbirth"];

pub(super) fn implied(field: &FieldWords, is_date: bool) -> Option<Implied> {
    let name = spaced(field.name);
    let name = Utterance::in_language(&name, &English);
    let prompt = Utterance::in_language(question(field.prompt), &English);
    let is_named = |phrases| name.holds(name.all(), phrases);
    let is_asked = |phrases| prompt.holds(prompt.all(), phrases);
    if is_date {
        let born = ["born"];
        let is_birth = is_named(BIRTH_DATE) || is_asked(BIRTH_DATE) || is_named(&born) || is_asked(&born);
        return is_birth.then_some(Implied::BirthDate);
    }
    // A text field's prompt may ask for several things, or only mention one.
    let is_only_asked =
        |phrases| is_asked(phrases) && !prompt.holds(1..prompt.len(), &["and", "or", "if", "why", "first", "full"]);
    if is_named(BIRTH_DATE) || (is_only_asked(BIRTH_DATE) && !is_named(SURNAME)) {
        return Some(Implied::BirthDate);
    }
    (is_named(SURNAME) || is_only_asked(SURNAME)).then_some(Implied::Surname)
}
