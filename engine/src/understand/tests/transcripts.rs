//! Replies as Whisper writes them.

use super::*;

#[test]
fn a_spelled_address_loses_the_marks_between_its_letters() {
    let email = ask(of_type(FieldType::Email));
    for (reply, address) in [
        ("S-A-M dot B-R-O-O-K-S at example dot net.", "sam.brooks@example.net"),
        ("n-i-n-a, 7-7 at example.org.", "nina77@example.org"),
        ("It's R-O-S-A@example.com.", "rosa@example.com"),
        ("k, i, m, dot, l, e, e, 4, 0, at example.net", "kim.lee40@example.net"),
        ("S as in C error. A as in alpha. N as in Mike, 7 at example.org.", "sam7@example.org"),
        ("My email is Omar40atexample.net", "omar40@example.net"),
    ] {
        email.doubts(reply, address);
    }
    email.reads(&[("a-b-c@example.com", "a-b-c@example.com"), ("jo dash ng at mail dot test", "jo-ng@mail.test")]);
}

#[test]
fn a_hyphen_between_digits_stays_in_an_address_only_if_it_was_typed_or_said() {
    let email = ask(of_type(FieldType::Email));
    email.doubts("Kevin 2-8 at example.org", "kevin28@example.org");
    email.doubts("Robert5-9 at 24-7.example.com", "robert59@24-7.example.com");
    email.reads(&[
        ("kevin2-8@example.org", "kevin2-8@example.org"),
        ("jo 2 dash 8 at mail dot test", "jo2-8@mail.test"),
    ]);
}

#[test]
fn a_whole_number_may_be_said_digit_by_digit() {
    let reading = ask(of_type(FieldType::Integer));
    for reply in ["7 4 1 0 3", "It shows 7, 4, 1, 0, 3.", "7-4-1-0-3", "seven, four, one, zero, three"] {
        reading.doubts(reply, 74103);
    }
    for reply in ["2, 3", "2-3", "1, 2 or 3", "22, 8, 18", "7 4 1, not 9"] {
        let findings = reading.findings(reply);
        assert!(findings.iter().all(|finding| !matches!(finding.verdict, Verdict::Doubtful { .. })), "{reply}");
    }
}

#[test]
fn a_full_stop_may_part_the_groups_of_a_code() {
    let account = ask(with_rule("account", r"^\d{6}$"));
    account.reads(&[("Sure, it's 529. 503.", "529503"), ("It's 529503. 2 people use it.", "529503")]);
    account.refuses(&["529503. 7"]);
}

#[test]
fn the_example_of_a_letter_outweighs_its_misheard_name() {
    let name = ask(of_format(Format::PersonName));
    name.reads(&[
        ("K as in kilo, E as in echo, V as in Victor, I as in India and as in November.", "Kevin"),
        ("S as in c-era, A as in alpha, N as in Mike.", "Sam"),
    ]);
}

#[test]
fn an_option_that_is_written_twice_changes_no_other_field() {
    let account = |name, prompt: &str| FieldSpec { prompt: prompt.into(), ..one_of(name, &["checking", "savings"]) };
    let fields = [account("source", "Which account pays: checking or savings?"), account("target", "Which is paid?")];
    gather(fields).filled(1).with_corrections().stores("savings savings", json!({"target": "savings"}));
}
