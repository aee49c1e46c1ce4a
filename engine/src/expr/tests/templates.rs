use super::*;

#[test]
fn placeholders_print_their_values() {
    World::with(json!({"name": "Zoë & <co>", "n": 3})).says(&[
        ("{{ name }}, {{n * 1.5}}, {{n > 1}}, [{{x}}]", "Zoë & <co>, 4.5, true, []"),
        ("{{name | upper}} {{ name|lower }}", "ZOË & <CO> zoë & <co>"),
        (r#"{{"{{"}}n{{'}}'}} {n} }}"#, "{{n}} {n} }}"),
        ("{{ {a: {b: n}}.a.b }}{{name matches /['}]/ || false}}", "3false"),
    ]);
}

#[test]
fn blocks_nest_and_choose_by_truth() {
    World::with(json!({"yes": 1, "no": "false"})).says(&[
        ("{{#if yes}}a{{#if no}}b{{else}}c{{/if}}{{else}}d{{/if}}", "ac"),
        ("{{#unless no}}a{{/unless}}{{#unless yes}}b{{ else }}c{{/unless}}", "ac"),
    ]);
}

#[test]
fn an_items_keys_hide_variables() {
    let variables = json!({"stop": "none", "fare": 2, "lines": [{"stop": "Quay", "at": [5, 35]}, {"at": []}]});
    World::with(variables).says(&[
        ("{{#each lines}}{{@index}}:{{stop}}/{{session.stop}}/{{fare}} {{/each}}", "0:Quay/none/2 1:none/none/2 "),
        ("{{#each lines}}{{#each this.at}}{{stop}} {{this}};{{else}}-{{/each}}{{/each}}", "Quay 5;Quay 35;-"),
        ("{{#each fare}}a{{else}}b{{/each}}", "b"),
    ]);
}

#[test]
fn a_line_with_only_a_block_tag_vanishes() {
    World::default().says(&[
        ("a\n  {{#each [1, 2]}} \n- {{this}}\n\t{{/each}}\nb", "a\n- 1\n- 2\nb"),
        ("{{#if x}}\na\n{{else}}\nb\n{{/if}}", "b"),
        ("a {{#if 1}}\nb{{/if}}\n{{x}}\nc", "a \nb\n\nc"),
    ]);
}

#[test]
fn values_are_never_expanded() {
    let mut world = World::with(json!({"said": "{{pin}}", "pin": 7}));
    world.says(&[("{{said}} {{'{{pin}}'}}", "{{pin}} {{pin}}")]);
    world.gives(&[("'<{{said}}>'", json!("<{{pin}}>"))]);
}

#[test]
fn one_placeholder_gives_the_value_itself() {
    let mut world = World::with(json!({"n": [4]}));
    world.gives(&[("['{{n}}', '{{n.0}} ', '{{x}}']", json!([[4], "4 ", null]))]);
    world.fails("zero", &["'{{1 / 0}}'"]);
    world.gives(&[("'{{n.0}}'", json!(4))]);
    assert_eq!(valid("'{{n}}'", Expr::parse).value(&mut world), Some("{{n}}".into()));
}

#[test]
fn the_scope_hears_once_of_each_tag_that_printed_nothing() {
    let mut world = World::default();
    let source = "{{#each [1, 2]}}[{{this / 0}}{{x.y}}{{null}}]{{/each}}{{#unless 1 / 0}}a{{/unless}}";
    assert_eq!(world.render(source), "[][]");
    assert_eq!(
        world.errors.iter().map(|error| underlined(source, error.span)).collect::<Vec<_>>(),
        ["this / 0", "1 / 0"]
    );
    assert_eq!(world.unset.iter().map(|&span| underlined(source, span)).collect::<Vec<_>>(), ["x.y"]);
}

#[test]
fn markup_escapes_only_the_values() {
    let mut world = World::with(json!({"name": "<a b=\"c\">'&\u{7}"}));
    let rendered = valid("<s>{{name}}</s>", Template::parse).render_escaped(&mut world, Escape::Xml);
    assert_eq!(rendered, "<s>&lt;a b=&quot;c&quot;&gt;&#39;&amp;</s>");
}

#[test]
fn authored_words_leave_out_the_tags() {
    assert_eq!(valid("Tea{{#if x}}or{{else}}and{{/if}}{{y}}cake", Template::parse).authored_words(), "Tea or and cake");
    assert_eq!(Template::plain("{{x").render(&mut World::default()), "{{x");
}
