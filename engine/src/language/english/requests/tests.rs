use super::find;
use crate::language::interface::RepairKind::{self, Back, Help, Person, Repeat, Stop, Wait};
use crate::language::interface::{Extent, RequestDetail, Utterance};

fn read(text: &str) -> Option<(RepairKind, Extent)> {
    let request = find(&Utterance::in_language(text, crate::language::DEFAULT))?;
    (request.detail != RequestDetail::Resume).then_some((request.kind, request.extent))
}

/// `replies` are parted by `;`.
#[track_caller]
fn reads_as(expected: Option<(RepairKind, Extent)>, replies: &str) {
    let misread = replies.split(';').map(|reply| (reply.trim(), read(reply))).filter(|(_, read)| *read != expected);
    assert_eq!(misread.collect::<Vec<_>>(), []);
}

#[test]
fn asking_to_hear_it_again() {
    reads_as(
        Some((Repeat, Extent::Whole)),
        "Repeat.; would you mind repeating the question; say again; could you say that one more time please; pardon?;
         I beg your pardon; sorry?; sorry, what?; huh; come again; what was that; what did you just say; one more time;
         I didn't quite catch that; i did not hear you; sorry I missed that; you're breaking up; again please;
         can you read the options again; run that by me again; wait, what was the question?; I can't hear you;
         could you speak up a bit; can I hear that again; say that more slowly; go over that again; pardon me;
         sorry, I didn't get that; what was the second one; excuse me?; can you ask me again; I couldn't hear what you said",
    );
}

#[test]
fn asking_for_a_moment() {
    reads_as(
        Some((Wait, Extent::Whole)),
        "hold on; Okay, hang on a sec; one moment please; just a minute; give me two minutes; bear with me; wait;
         wait wait wait; can you hold for a moment; let me find my reading glasses; hold on let me check; two secs;
         I need a minute; um let me think; I'm just looking for my card; one second; gimme a sec; hold the line;
         I'll be right back; I need more time; yes, hold on; let me go and get the letter; I need to check; please hold;
         hang on a mo; I'm still looking; wait a couple of seconds; let me see; could you wait a bit; just a tick;
         one moment while I fetch my diary; a second to open the app; don't hang up; stay on the line",
    );
}

#[test]
fn asking_for_help() {
    reads_as(
        Some((Help, Extent::Whole)),
        "HELP!; I need some help; can you help me please; what are my options; what can I say; I don't know; dunno;
         I'm not really sure; no idea; I do not understand the question; what do you mean by reference; I'm confused;
         what am I supposed to say; which options do I have; I can't remember; where do I find the meter number;
         can you explain that; what choices are there; give me an example; I have no clue; what does that mean;
         tell me the options; I forgot; what can I choose from; that doesn't make sense; I don't know what to say;
         what colours do you have; beats me; I need a hand",
    );
}

#[test]
fn asking_to_go_back() {
    reads_as(
        Some((Back, Extent::Whole)),
        "back; can we go back please; go back one step; previous question; undo that; oops, I made a mistake;
         my last answer was incorrect; I gave you the wrong date; start over;
         wait, go back; I want to change my answer; take me back to the previous question;
         that's not what I said; let me correct that; back up; let's start again; I need to go back; no no, go back",
    );
}

#[test]
fn asking_for_a_person() {
    reads_as(
        Some((Person, Extent::Whole)),
        "Operator; agent agent agent; a human please; can I speak to someone; I'd like to talk with a live agent;
         get me a human being; put me through to customer service; representative; transfer me to an operator;
         I want a real person; is there somebody I can talk to; let me speak to your manager; customer support;
         I don't want to talk to a machine; why can't I speak to a person; connect me with a member of staff;
         no, I need an actual human; could I be transferred to an adviser; I want the operator; put me through;
         I need to talk to one of your agents; I want a supervisor; can I get a person; a person, not a robot",
    );
}

#[test]
fn asking_to_stop() {
    reads_as(
        Some((Stop, Extent::Whole)),
        "stop; Good-bye.; ok bye bye; thanks, bye now; never mind; just forget about it; I want to quit; end the call;
         I'm going to hang up; I have to go; I don't want to continue; please stop this; cancel everything; exit;
         I give up; I'll call back later; I don't want to do this anymore; let's stop here",
    );
}

#[test]
fn a_request_may_stand_beside_other_words() {
    reads_as(Some((Person, Extent::Part)), "this is hopeless get me a human; I must speak to someone about my bill");
    reads_as(Some((Wait, Extent::Part)), "hang on the kettle is boiling; wait, it's four; one sec, Elm Row");
    reads_as(Some((Repeat, Extent::Part)), "the baby woke can you repeat that; say that again, a lorry went past");
    reads_as(Some((Help, Extent::Part)), "I don't know why the boiler is cold; not sure, maybe six");
    reads_as(Some((Stop, Extent::Part)), "useless thing goodbye");
    reads_as(
        Some((Back, Extent::Ambiguous)),
        "that was wrong; the street isn't right; you got my name wrong; can I change the time",
    );
    reads_as(Some((Stop, Extent::Ambiguous)), "cancel; I want to cancel it; I'm done");
}

#[test]
fn answers_that_share_a_word_with_a_request_are_none() {
    reads_as(
        None,
        "bus stop; stop my newspaper; don't stop; the back door; my back; lower back; Back Lane; one person; two people;
         the second; the second one; May second; a second opinion; second class; repeat prescription; Waite; Helper;
         a repeat order; I need help with my invoice; Help Street; travel agent; the agent; crane operator; in person;
         I don't need an operator; no need to repeat that; I spoke to someone yesterday; I tried to speak to someone;
         hold my post; I can't wait; human resources; exit 12; nothing is wrong; sorry, no; sorry, Elm Row; yes; correct;
         Operator, O P E R A T O R; Mr Bye Smith; transfer money to someone; that's right; okay; hello; thank you; no;
         cancel my order; what time do you open; I'll have the soup; Holden; a minute steak; call me back; I have two;
         I don't want to go back; not bad;
         I want a cab to the docks by noon. Can you help?; never mind that, make it six large; that's all I need help with;
         Ann Bye; Will Wait; help@example.test; help at example dot test; not right now; correct that is right; one; I need to go to Leeds; go ahead; carry on; leave it by the back gate",
    );
}
