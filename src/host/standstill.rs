//! For judging many commands against one moment, as `replay` does: slow look-ups are then made once.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Debug;

type Answers = HashMap<(TypeId, String), Box<dyn Any>>;

thread_local! {
    static ANSWERS: RefCell<Option<Answers>> = const { RefCell::new(None) };
}

/// From now on, this thread takes repositories and processes to be unchanging. No verdict that lets a command run may rest on that.
pub fn assume_standstill() {
    ANSWERS.set(Some(Answers::new()));
}

/// `look()`, or during a standstill its earlier answer to the same question. One that has failed is tried again.
pub(super) fn look_up<Answer: Clone + 'static>(
    question: impl Debug,
    look: impl FnOnce() -> Option<Answer>,
) -> Option<Answer> {
    if ANSWERS.with_borrow(Option::is_none) {
        return look();
    }
    let key = (TypeId::of::<Answer>(), format!("{question:?}"));
    let earlier = ANSWERS.with_borrow(|all| all.as_ref()?.get(&key)?.downcast_ref().cloned());
    earlier.or_else(|| {
        let answer = look()?;
        ANSWERS.with_borrow_mut(|all| all.as_mut()?.insert(key, Box::new(answer.clone())));
        Some(answer)
    })
}
