//! Words count only as the answer to a question that was heard.

use super::{Client, DAY, GREETING, HIRE, HOW_MANY, TWO, serve};

#[tokio::test]
async fn a_read_back_is_confirmed_only_once_its_value_has_been_heard() {
    let (_site, server, _) = serve(HIRE).await;
    for client in [Client::named(&server, "a"), Client::unnamed(&server)] {
        let client = client.before_read_back().await;
        for (heard, words, reply) in [
            ("I heard", "yes", TWO),
            ("I", "yes", TWO),
            ("I heard", "no", TWO),
            ("I heard", "DTMF: 1", TWO),
            ("I heard", "hold on", TWO),
            ("I heard", "no, three", "I heard 3. Is that right?"),
            ("I heard 7. Is that right?", "yes", TWO),
            ("I heard 2. Is that right? Are you still there?", "yes", TWO),
            ("I heard 2", "yes", "One moment."),
            ("i heard  2 . is that right", "User's Keypad Entry: 1", "One moment."),
        ] {
            let mut client = client.clone();
            client.add("assistant", heard);
            client.add("user", words);
            assert_eq!(client.ask().await["content"], reply, "{heard} / {words}");
            // The next case has another history, which must not be committed over.
            if client.session.is_some() {
                assert_eq!(client.stored().await["revision"], 3);
            }
        }
    }
}

#[tokio::test]
async fn a_question_that_is_repeated_costs_no_attempt() {
    let (_site, server, bank) = serve(HIRE).await;
    let mut client = Client::named(&server, "a").before_read_back().await;
    for _ in 0..5 {
        client.add("assistant", "I heard");
        client.add("user", "yes");
        assert_eq!(client.ask().await["content"], TWO);
    }
    client.play().await;
    client.pay().await;
    assert_eq!((client.stored().await["revision"].as_u64(), bank.charges().len()), (Some(4), 1));
}

#[tokio::test]
async fn a_flows_own_question_of_consent_must_be_heard_out() {
    let gather = "GATHER:\n      - sure: required\n        type: boolean\n        prompt: \"Shall I send all 500?\"";
    let menu = "RESPOND: \"Shall I send all 500?\"\n    ON_INPUT:\n      - IF: input == \"yes\"\n        THEN: sent\n      \
                - ELSE:\n        THEN: ask";
    for step in [format!("{gather}\n    THEN: sent"), menu.to_owned()] {
        let sent = "sent:\n    REASONING: false\n    RESPOND: \"Sent.\"\n    THEN: COMPLETE";
        let flow = format!("AGENT: A\nGOAL: \"g\"\nFLOW:\n  ask:\n    REASONING: false\n    {step}\n  {sent}\n");
        let (_site, server, _) = serve(&flow).await;
        let mut client = Client::unnamed(&server);
        assert_eq!(client.guess("yes").await["content"], "Shall I send all 500?");
        client.add("assistant", "Shall I send all");
        assert_eq!(client.say("yes").await, "Shall I send all 500?");
        assert_eq!(client.say("yes").await, "Sent.");
    }
}

#[tokio::test]
async fn what_is_said_beside_a_tool_call_must_be_heard_before_a_yes() {
    let ask = "    THEN: check\n\n  check:\n    REASONING: false\n    GATHER:\n      - sure: required\n        \
               type: boolean\n        prompt: \"Go ahead?\"\n    THEN: done\n\n  done:\n    REASONING: false\n    \
               RESPOND: \"Done.\"\n    THEN: COMPLETE\n";
    let flow = HIRE.split("    THEN: open").next().unwrap().replace("One moment.", "That is 500 pounds.") + ask;
    for (flow, tool) in [(flow.clone(), "gatherflow_continue"), (flow.replace("charge(", "hold("), "hold")] {
        let (_site, server, _) = serve(&flow).await;
        // The history has the words before the call or, from Pipecat, after it.
        for (before, after, reply) in [
            ("That is", "", "That is 500 pounds. Go ahead?"),
            ("", "That is", "That is 500 pounds. Go ahead?"),
            ("That is", "Go ahead?", "That is 500 pounds. Go ahead?"),
            ("That is 500 pounds.", "Go ahead?", "Done."),
            ("", "That is 500 pounds. Go ahead?", "Done."),
        ] {
            let mut client = Client::named(&server, &format!("{before}/{after}")).at_read_back().await;
            assert_eq!(client.say("yes").await, "That is 500 pounds.");
            client.messages().last_mut().unwrap()["content"] = before.into();
            assert_eq!(client.run(tool, r#"{"receipt": "R1"}"#).await, "Go ahead?");
            client.messages().last_mut().unwrap()["content"] = after.into();
            assert_eq!(client.say("yes").await, reply, "{tool}: {before} / {after}");
        }
    }
}

#[tokio::test]
async fn another_question_may_be_answered_once_it_has_begun() {
    let (_site, server, _) = serve(HIRE).await;
    let mut client = Client::unnamed(&server);
    client.play().await;
    client.add("user", DAY);
    for (heard, reply) in [("How many bikes", TWO), ("How many bicycles would you like?", TWO), ("How", HOW_MANY)] {
        let mut client = client.clone();
        client.add("assistant", heard);
        assert_eq!(client.say("two").await, reply, "{heard}");
    }
}

#[tokio::test]
async fn messages_with_no_reply_between_them_are_one_answer() {
    let (_site, server, _) = serve(HIRE).await;
    let mut client = Client::named(&server, "a");
    client.play().await;
    client.say(DAY).await;
    client.add("user", "twenty");
    client.ask().await;
    client.add("assistant", "");
    assert_eq!(client.say("two").await, "I heard 22. Is that right?");
}

#[tokio::test]
async fn a_caller_who_speaks_first_is_greeted_and_understood_if_they_can_be() {
    let (_site, server, _) = serve(HIRE).await;
    for mut client in [Client::named(&server, "a"), Client::unnamed(&server)] {
        assert_eq!(client.guess("hello?").await["content"], GREETING);
        assert_eq!(client.say(DAY).await, format!("Harbour Bikes. {HOW_MANY}"));
        assert_eq!(client.say("two").await, TWO);
    }
    let flow = "AGENT: A\nGOAL: \"g\"\nFLOW:\n  ask:\n    REASONING: false\n    GATHER:\n      - name: required\n        \
                prompt: \"Your name?\"\n    RESPOND: \"Hello, {{name}}.\"\n    THEN: COMPLETE\n";
    let (_site, server, _) = serve(flow).await;
    let mut client = Client::unnamed(&server);
    assert_eq!(client.say("Anybody home").await, "Your name?");
    assert_eq!(client.say("Ann").await, "Hello, Ann.");
}

#[tokio::test]
async fn no_new_words_repeat_the_question_and_an_empty_message_is_a_silence() {
    let (_site, server, _) = serve(HIRE).await;
    let mut client = Client::named(&server, "a");
    client.play().await;
    client.say(DAY).await;
    client.add("developer", "The user has been quiet.");
    assert_eq!(client.play().await, HOW_MANY);
    assert_eq!(client.stored().await["revision"], 2);
    client.say("").await;
    client.guess("two").await;
    assert!(server.get(&format!("{}/fixture", client.session.unwrap())).await.text.contains("no_input"));
}
