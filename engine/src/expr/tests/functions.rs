use super::*;

#[track_caller]
fn texts(rows: &[(&str, &str)]) {
    rows.iter().for_each(|(source, expected)| World::default().gives(&[(source, json!(expected))]));
}

#[test]
fn number_functions_convert_their_arguments() {
    World::default().gives(&[
        ("[ADD('1', '8'), SUB(1, x), MUL(true, 4), DIV(9, 2), DIV(9, 0)]", json!([9, 1, 4, 4.5, null])),
        ("[MIN('10', 9), MAX('10', 9), ABS(-2)]", json!([9, 10, 2])),
        ("[TO_NUMBER(' 3 '), TO_NUMBER('three'), TO_NUMBER(x), TO_NUMBER({})]", json!([3, null, null, null])),
        ("[int(-3.9), int('3.9'), double('2.5'), string(2.50), TO_STRING(x)]", json!([-3, 3, 2.5, "2.5", ""])),
    ]);
    World::default().fails("not a number", &["ADD('a', 1)", "int('a')"]);
}

#[test]
fn rounding_is_half_away_from_zero_on_the_printed_digits() {
    World::default().gives(&[
        ("[ROUND(1.005, 2), ROUND(-1.005, 2), ROUND(2.5), ROUND(-0.4)]", json!([1.01, -1.01, 3, 0])),
        ("[ROUND(1250, -2), ROUND(0.1 + 0.2, 99), ROUND(1.5, 9999), ROUND(7, -9999)]", json!([1300, 0.3, 1.5, 0])),
    ]);
}

#[test]
fn money_and_ordinals_read_as_english() {
    texts(&[
        ("FORMAT_CURRENCY(1234567.005, 'usd')", "$1,234,567.01"),
        ("FORMAT_CURRENCY(-8, 'EUR')", "-€8.00"),
        ("FORMAT_CURRENCY(-0.001, 'GBP')", "£0.00"),
        ("FORMAT_CURRENCY(999.5, 'JPY')", "¥1,000"),
        ("FORMAT_CURRENCY('120', 'INR', 'en-IN')", "₹120.00"),
        ("FORMAT_CURRENCY(3, 'SEK')", "SEK 3.00"),
        ("JOIN([ORDINAL(1), ORDINAL(42), ORDINAL(3), ORDINAL(113), ORDINAL(0)], ' ')", "1st 42nd 3rd 113th 0th"),
    ]);
}

#[test]
fn string_functions_count_characters() {
    texts(&[
        ("UPPER('née') + LOWER('É') + TRIM(' a ')", "NÉEéa"),
        ("' Aa '.trim().upperAscii() + 'B'.lowerAscii() + abl.upper('c')", "AAbC"),
        ("SUBSTRING('smörgås', 2, 5) + SUBSTRING('ab', -4) + SUBSTRING('ab', 2, 1)", "örgab"),
        ("REPLACE('a.b.', '.', '$1') + REPLACE('cd', '', '-')", "a$1b$1cd"),
        ("JOIN(SPLIT('åb', ''), '+') + JOIN(SPLIT('c,,d', ','), ';')", "å+bc;;d"),
        ("JOIN([1, null, true], ',') + JOIN(x, ',')", "1,,true"),
        ("PAD_START('é', 3) + PAD_END(7, 4, 'ab') + PAD_END('long', 2)", "  é7abalong"),
        ("REPEAT('ab', 2) + REPEAT('c', -1)", "abab"),
    ]);
    World::default().gives(&[("abl.word_count(' two  words ')", json!(2))]);
}

#[test]
fn regex_functions_forgive_a_bad_pattern() {
    World::default().gives(&[
        (r"REGEX_REPLACE('1 2', '(\d)', '$1st $$2 $0')", json!("1st $$2 $0 2st $$2 $0")),
        ("REGEX_REPLACE('a', '(', 'b')", json!("a")),
        (r"[REGEX_EXTRACT('r 41b', '(\d+)(?P<s>b)'), REGEX_EXTRACT('41b', '(\d+)b', 1)]", json!(["41b", "41"])),
        ("[REGEX_EXTRACT('a', 'b'), REGEX_EXTRACT('a', 'a', 4), REGEX_EXTRACT('a', '(')]", json!([null, null, null])),
        ("[abl.matches_pattern(41, '^4'), abl.not_matches_pattern('a', 'a')]", json!([true, false])),
    ]);
}

#[test]
fn a_mask_that_would_hide_nothing_hides_all() {
    texts(&[
        ("MASK('abcdefg', 'last4')", "***defg"),
        ("MASK('abcdefg', 'first4', '#')", "abcd###"),
        ("MASK('åbcdefg', '1*2')", "å****fg"),
        ("MASK('abcd', 'last4')", "****"),
        ("MASK('abcdefg', 'most')", "*******"),
    ]);
}

#[test]
fn dates_are_in_utc_unless_a_zone_is_named() {
    texts(&[
        ("NOW()", "2031-07-05T02:15:09.000Z"),
        ("FORMAT_DATE(NOW(), 'DD MMM (MM) YYYY, HH:mm:ss %é')", "05 Jul (07) 2031, 02:15:09 %é"),
        ("FORMAT_DATE('2031-07-01T12:00:00', 'HH', 'Europe/Oslo')", "14"),
        ("FORMAT_DATE('2031-01-01 12:00', 'HH', 'Europe/Oslo')", "13"),
        ("FORMAT_DATE('2031-01-01T12:00+05:30', 'HH:mm')", "06:30"),
        ("FORMAT_DATE('2031-01-01', 'YYYY-MM-DD HH', 'America/Denver')", "2031-01-01 00"),
        ("FORMAT_DATE(x, 'YYYY')", ""),
        ("FORMAT_DATE('2031-03-02T19:05', 'dddd the Do of MMMM at h:mm a')", "Sunday the 2nd of March at 7:05 pm"),
        ("FORMAT_DATE('2031-03-02T00:05', 'ddd D/M/YY H hh:mmA ha')", "Sun 2/3/31 0 12:05AM 12am"),
        ("FORMAT_DATE('2031-03-02T19:05', 'a Date: YYYYMMDDTHHhmm')", "a Date: 20310302T19h05"),
        ("FORMAT_DATE('19:00', 'h A')", "7 PM"),
        ("SAY(NOW(), 'date') + ', ' + SAY(NOW(), 'time')", "Friday the 4th of July, 10:15 pm"),
        ("SAY(12.5, 'money') + ', ' + SAY('3', 'money', 'gbp')", "12 dollars 50, 3 pounds"),
        ("SAY(480213, 'digits') + '; ' + SAY('Ng', 'spell')", "4 8 0, 2 1 3; N G"),
        ("SAY(['rye', 'oat', 'spelt'], 'list') + SAY(x, 'list') + SAY(x, 'date')", "rye, oat or spelt"),
    ]);
    let not_dates = ["FORMAT_DATE('soon', 'DD')", "FORMAT_DATE('2031-02-30', 'DD')", "FORMAT_DATE('10-03-26', 'DD')"];
    World::default().fails("ISO date", &not_dates);
    World::default().fails("time zone", &["FORMAT_DATE(NOW(), 'DD', 'Moon/' + 'Base')"]);
}

#[test]
fn type_tests_do_not_convert() {
    World::default().decides(true, &["IS_ARRAY([])", "IS_NUMBER(0)", "IS_STRING('')"]);
    World::default().decides(false, &["IS_ARRAY({})", "IS_NUMBER('1')", "IS_STRING(1)"]);
}

#[test]
fn collection_functions_pass_over_other_types() {
    World::with(json!({"rooms": [{"no": 1}, {"no": 2}, {"no": 2, "late": true}]})).gives(&[
        (
            "[LENGTH('åå'), LENGTH(rooms), LENGTH({a: 1}), LENGTH(12), size({a: 1}), rooms.size()]",
            json!([2, 3, 0, 0, 1, 3]),
        ),
        (
            "[ARRAY_FIND(rooms, 'no', '2'), ARRAY_FIND(rooms, 'no', 9), ARRAY_FIND(x, 'no', 1)]",
            json!([{"no": 2}, null, null]),
        ),
        ("[ARRAY_FIND_INDEX(rooms, 'no', 2), ARRAY_FIND_INDEX(rooms, 'no', 9)]", json!([1, -1])),
        ("[OBJECT_KEYS({b: 1, a: 2}), OBJECT_VALUES({b: 1, a: 2}), OBJECT_KEYS(4)]", json!([["b", "a"], [1, 2], []])),
        ("OBJECT_MERGE({a: {x: 1}, b: 1}, 'no', {a: {y: 2}})", json!({"a": {"y": 2}, "b": 1})),
    ]);
}

#[test]
fn choosing_functions_evaluate_every_argument() {
    World::default().gives(&[(
        "[COALESCE(x, '', 1), FIRST_NON_EMPTY(x, ' ', 0), COALESCE(x), IF('false', 1, 2)]",
        json!(["", 0, null, 2]),
    )]);
    World::default().fails("zero", &["IF(true, 1, 1 / 0)"]);
}

#[test]
fn ids_follow_split_mix() {
    assert_eq!(split_mix(&mut 0), 0xe220_a839_7b1d_cdaf);
    let ids = World::default().eval("UNIQUE_ID() + UNIQUE_ID(3)").unwrap();
    assert_eq!(ids, World::default().eval("UNIQUE_ID(9)").unwrap());
    assert!(ids.shown().starts_with('v') && ids.shown().chars().all(|c| c.is_ascii_alphanumeric()));
}

#[test]
fn scores_forgive_one_slip() {
    World::default().gives(&[
        ("MATCH_SCORE(\"O'Neil \", 'oneil')", json!(100)),
        (
            "[MATCH_SCORE('oneil', 'oniel'), MATCH_SCORE('oneil', 'onel'), MATCH_SCORE('smith', 'smyth e')]",
            json!([50, 50, 0]),
        ),
        (
            "[MATCH_SCORE('no 12', '1-2', 'digits'), MATCH_SCORE('+1 212 555 0100', 2125550100, 'phone')]",
            json!([100, 100]),
        ),
        ("[MATCH_SCORE('a.b@c', 'AB@c', 'email'), MATCH_SCORE('a.b', 'ab', 'exact')]", json!([50, 0])),
        (
            "[MATCH_SCORE(' ', 'a'), MATCH_SCORE(REPEAT('a', 1025), 'a'), MATCH_SCORE('a', 'b', 'digits')]",
            json!([-1, -1, -1]),
        ),
        ("[MATCHES('A b', 'ab'), MATCHES('ab', 'ac'), abl.pii_equal('A-1', 'a-1')]", json!([true, false, true])),
        ("[MATCH_RESULT('a', 'A'), MATCH_RESULT('ab', 'a')]", json!(["match", "retry"])),
        ("[MATCH_RESULT('abc', 'a'), MATCH_RESULT(x, 'a')]", json!(["mismatch", "missing"])),
    ]);
    World::default().fails("to be set", &["abl.pii_equal(x, 'a')"]);
}

#[test]
fn an_unresolved_call_is_an_error() {
    World::default().fails("no function", &["upper('a')", "UPPER()", "abl.is_toxic('a')", "'a'.reverse()"]);
}
