//! Asking before something is destroyed. The command stops at its question, and the reply runs it
//! again from the start, so nothing waits in between.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Yes,
    No,
    Add,
}

#[derive(Default)]
pub(crate) struct Question {
    /// The command being obeyed, or the last one.
    command: String,
    /// What it was given as the reply to its question.
    reply: Option<Reply>,
    /// The replies that it waits for, besides no.
    wanted: &'static [Reply],
}

impl Question {
    /// The command to obey for a line: the line itself or, with a reply, the one that asked.
    pub(crate) fn hear(&mut self, line: &str) -> (String, Option<Reply>) {
        let reply = match line.to_ascii_lowercase().as_str() {
            "yes" | "y" => Some(Reply::Yes),
            "no" | "n" => Some(Reply::No),
            "add" => Some(Reply::Add),
            _ => None,
        };
        let wanted = std::mem::take(&mut self.wanted);
        self.reply = reply
            .filter(|reply| wanted.contains(reply) || *reply == Reply::No && !wanted.is_empty());
        if self.reply.is_none() {
            line.clone_into(&mut self.command);
        }
        (self.command.clone(), self.reply)
    }

    /// The reply, if it has been given; else the question, as the command's refusal.
    pub(crate) fn ask(&mut self, text: String, wanted: &'static [Reply]) -> Result<Reply, String> {
        self.reply.ok_or_else(|| {
            self.wanted = wanted;
            text
        })
    }
}
