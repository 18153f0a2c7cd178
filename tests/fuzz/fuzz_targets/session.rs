//! No input makes a session panic or print a control character, in either dialect.

#![no_main]

use inarow_core::notation::Lines;
use inarow_core::platform::Instant;
use inarow_core::protocol::{Conversation, State};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // These would take the fuzzer's time or memory.
    let is_costly =
        |text: &str| ["bench", "hash", "thread"].iter().any(|word| text.to_lowercase().contains(word));
    for is_brain in [false, true] {
        let mut conversation = Conversation::new(None, is_brain);
        let lines = Lines::new(input).map_while(Result::ok).filter(|line| !is_costly(&line.text));
        lines.for_each(|line| conversation.hear(line, Instant::now()));
        conversation.end_input();
        conversation.stop_all();
        loop {
            match conversation.step() {
                State::Ended => break,
                State::Searching => conversation.finish(),
                State::Ready | State::Busy => {}
            }
        }
        assert!(!conversation.take_replies().contains(|letter: char| letter.is_control() && letter != '\n'));
    }
});
