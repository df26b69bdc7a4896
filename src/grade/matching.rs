//! Finds out which submission is which student's on the roster.

use std::collections::HashMap;

use super::platform::without_attempt;
use super::roster::{Member, Roster, plain};
use super::{Class, Handin, Work};
use crate::model::text::some_of;
use crate::model::{Student, Verdict};

/// A kind of evidence: a member and a submission match if they share a key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Clue {
    WholeName,
    PlatformId,
    NameIsId,
    IdInName,
    NameInName,
}

impl Clue {
    /// The surest come first. A name beats a platform's id, which may be another kind of id.
    const ALL: [Self; 5] =
        [Self::WholeName, Self::PlatformId, Self::NameIsId, Self::IdInName, Self::NameInName];

    fn of_member(self, member: &Member) -> Vec<String> {
        let mailbox = member.email.split('@').next().filter(|_| self == Self::NameIsId);
        match self {
            Self::WholeName | Self::NameInName => spellings(&member.name),
            _ => member
                .ids
                .iter()
                .chain([&member.email])
                .map(String::as_str)
                .chain(mailbox)
                .map(plain)
                .collect(),
        }
    }

    fn of_handin(self, handin: &Handin) -> Vec<String> {
        match self {
            // Blackboard puts the user name in brackets, and browsers a number.
            Self::WholeName | Self::NameIsId => {
                vec![plain(&handin.name), plain(handin.name.split('(').next().unwrap_or_default())]
            }
            Self::PlatformId => vec![plain(&handin.student.id), plain(&handin.email)],
            Self::IdInName | Self::NameInName => pieces(&handin.name),
        }
    }
}

/// Of several submissions that seem to be one student's: the only one with a program, or the last
/// copy of one file. Submissions with different ids are different people's.
fn settle(claimants: &[usize], handins: &[Handin]) -> Option<usize> {
    let first = &handins[*claimants.first()?];
    let with_program: Vec<_> =
        claimants.iter().copied().filter(|&at| handins[at].spec().is_some()).collect();
    let are_copies = with_program.windows(2).all(|pair| {
        without_attempt(&handins[pair[0]].name) == without_attempt(&handins[pair[1]].name)
    });
    let is_one_person = claimants.iter().all(|&at| handins[at].student == first.student);
    let last =
        with_program.into_iter().max_by_key(|&at| (handins[at].name.len(), &handins[at].name));
    (is_one_person && are_copies).then(|| last.unwrap_or(claimants[0]))
}

impl Roster {
    /// For each submission, its member and the clue that showed that, if there is just one.
    fn owners(&self, class: &Class) -> Vec<Option<(usize, Clue)>> {
        let mut owners = vec![None; class.handins.len()];
        let mut is_taken = vec![false; self.members.len()];
        let ids_compare = (class.platform == "Moodle") == self.is_worksheet;
        for clue in Clue::ALL.into_iter().filter(|&clue| clue != Clue::PlatformId || ids_compare) {
            let mut index = HashMap::<String, Vec<usize>>::new();
            for (number, member) in
                self.members.iter().enumerate().filter(|&(number, _)| !is_taken[number])
            {
                clue.of_member(member)
                    .into_iter()
                    .filter(|key| !key.is_empty())
                    .for_each(|key| index.entry(key).or_default().push(number));
            }
            let mut claims = HashMap::<usize, Vec<usize>>::new();
            for (at, handin) in
                class.handins.iter().enumerate().filter(|&(at, _)| owners[at].is_none())
            {
                let found: Vec<_> = clue
                    .of_handin(handin)
                    .iter()
                    .filter_map(|key| index.get(key))
                    .flatten()
                    .copied()
                    .collect();
                if let Some(&number) =
                    found.first().filter(|&first| found.iter().all(|other| other == first))
                {
                    claims.entry(number).or_default().push(at);
                }
            }
            for (number, claimants) in claims {
                if let Some(at) = settle(&claimants, &class.handins) {
                    (owners[at], is_taken[number]) = (Some((number, clue)), true);
                }
            }
        }
        owners
    }

    /// Gives submissions the roster's names, and adds a row for each student who has none.
    pub fn apply(&self, class: &mut Class) {
        let owners = self.owners(class);
        let (mut strangers, mut is_present) = (Vec::new(), vec![false; self.members.len()]);
        for (handin, owner) in class.handins.iter_mut().zip(owners) {
            let Some((number, clue)) = owner else {
                handin.notes.push("not matched to the roster".to_owned());
                strangers.push(handin.name.clone());
                continue;
            };
            let (member, listed) = (&self.members[number], student(&self.members[number]));
            is_present[number] = true;
            handin.notes.extend(
                (clue == Clue::NameInName).then(|| format!("handed in as {}", handin.name)),
            );
            // The platform's id stays, because its gradebook goes by that.
            for (own, listed) in
                [(&mut handin.student.id, listed.id), (&mut handin.student.section, listed.section)]
            {
                if own.is_empty() {
                    *own = listed;
                }
            }
            if member.ids.first() != Some(&member.name) {
                handin.name.clone_from(&member.name);
            }
        }
        if !strangers.is_empty() {
            let names = some_of(strangers, 12);
            class.warnings.push(format!(
                "graded under their own names, as they match no student on the roster, several, \
                 or one who has another submission: {names}"
            ));
        }
        let absent = self.members.iter().zip(is_present).filter(|(_, is_present)| !is_present);
        class.handins.extend(absent.map(|(member, _)| Handin {
            name: member.name.clone(),
            student: student(member),
            email: member.email.clone(),
            work: Work::None(
                Verdict::Missing,
                "on the roster, but nothing was handed in".to_owned(),
            ),
            notes: Vec::new(),
        }));
    }
}

fn student(member: &Member) -> Student {
    Student {
        id: member.ids.first().cloned().unwrap_or_default(),
        section: member.section.clone(),
        late: false,
    }
}

/// A name with each of its words first in turn: Canvas writes Ada Example as `exampleada`.
fn spellings(name: &str) -> Vec<String> {
    let words: Vec<_> =
        name.split([' ', ',', '\u{3000}']).map(plain).filter(|word| !word.is_empty()).collect();
    (0..words.len()).map(|start| [&words[start..], &words[..start]].concat().concat()).collect()
}

/// The runs of whole words and numbers in a name such as `2027001_张三_hw1`.
fn pieces(name: &str) -> Vec<String> {
    let signs: Vec<_> = name.chars().collect();
    let kind = |sign: &char| (sign.is_alphanumeric(), sign.is_ascii_digit(), sign.is_ascii());
    let words: Vec<_> = signs
        .chunk_by(|one, other| kind(one) == kind(other))
        .map(|word| plain(&String::from_iter(word)))
        .filter(|word| !word.is_empty())
        .collect();
    let runs = (1..=4).flat_map(|length| words.windows(length).map(<[String]>::concat));
    // The 1 of `hw1` is nobody's id.
    runs.filter(|run| run.len() > 2).collect()
}
