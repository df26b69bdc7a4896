//! Finds out which submission is which student's on the roster.

use std::collections::HashMap;

use super::platform::{Platform, without_attempt};
use super::roster::{Member, Roster};
use super::spelling::{pieces, plain, rotations, section_mark, without_accents, words};
use super::{Class, Handin, Work};
use crate::model::text::some_of;
use crate::model::{Student, Verdict};

/// A kind of evidence: a member and a submission match if they share a key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Clue {
    SameId,
    NameAndSection,
    WholeName,
    /// The same number, on lists that may count in different ways.
    LikeId,
    NameIsId,
    IdInName,
    NameInName,
}

impl Clue {
    fn of_member(self, member: &Member) -> Vec<String> {
        let mailbox = member.email.split('@').next().filter(|_| self == Self::NameIsId);
        match self {
            Self::NameAndSection => in_section(rotations(&member.name), &member.section),
            Self::WholeName => rotations(&member.name),
            Self::NameInName => rotations(&without_accents(&member.name)),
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
            Self::NameAndSection => {
                in_section(Self::WholeName.of_handin(handin), &handin.student.section)
            }
            // Blackboard puts the user name in brackets, and browsers a number.
            Self::WholeName | Self::NameIsId => {
                vec![plain(&handin.name), plain(handin.name.split('(').next().unwrap_or_default())]
            }
            Self::SameId | Self::LikeId => vec![plain(&handin.student.id), plain(&handin.email)],
            Self::IdInName | Self::NameInName => pieces(&handin.name),
        }
    }

    /// For each submission, all the members that this clue points to.
    fn leads(self, members: &[Member], handins: &[Handin]) -> Vec<Vec<usize>> {
        let mut index = HashMap::<String, Vec<usize>>::new();
        for (number, member) in members.iter().enumerate() {
            for key in self.of_member(member).into_iter().filter(|key| !key.is_empty()) {
                index.entry(key).or_default().push(number);
            }
        }
        let found = |handin| {
            let keys = self.of_handin(handin);
            let mut numbers: Vec<_> =
                keys.iter().filter_map(|key| index.get(key)).flatten().copied().collect();
            numbers.sort_unstable();
            numbers.dedup();
            numbers
        };
        handins.iter().map(found).collect()
    }
}

fn in_section(names: Vec<String>, section: &str) -> Vec<String> {
    let names = names.into_iter().filter(|_| !section.is_empty());
    names.map(|name| format!("{name} {}", section_mark(section))).collect()
}

/// Whether the names have a word in common, or cannot be compared.
fn may_be_named(member: &Member, handin: &Handin) -> bool {
    let [listed, own] = [&member.name, &handin.name].map(|name| without_accents(name));
    let is_latin = |name: &str| name.is_ascii() && name.contains(char::is_alphabetic);
    !is_latin(&listed)
        || !is_latin(&own)
        || words(&listed).iter().any(|word| word.len() > 1 && plain(&own).contains(word))
}

/// `hw_v2` and `hw (2)` are later copies of `hw`.
fn without_version(name: &str) -> String {
    let name = without_attempt(name);
    let unnumbered = name.trim_end_matches(|sign: char| sign.is_ascii_digit());
    let base =
        unnumbered.strip_suffix(['v', 'V']).and_then(|base| base.strip_suffix(['_', '-', ' ']));
    base.unwrap_or(&name).to_owned()
}

/// Of several submissions that seem to be one student's: the only one with a program, or the last
/// copy of one file. Submissions with different ids are different people's.
fn settle(claimants: &[usize], handins: &[Handin]) -> Option<usize> {
    let first = &handins[*claimants.first()?];
    let with_program: Vec<_> =
        claimants.iter().copied().filter(|&at| handins[at].spec().is_some()).collect();
    let are_copies = with_program.windows(2).all(|pair| {
        without_version(&handins[pair[0]].name) == without_version(&handins[pair[1]].name)
    });
    let is_one_person = claimants.iter().all(|&at| handins[at].student == first.student);
    let last =
        with_program.into_iter().max_by_key(|&at| (handins[at].name.len(), &handins[at].name));
    (is_one_person && are_copies).then(|| last.unwrap_or(claimants[0]))
}

impl Roster {
    /// Whether its ids are of the kind that the submissions have. Canvas and Moodle number their
    /// users themselves, and a school's ids may equal those numbers by chance.
    fn shares_ids(&self, class: &Class) -> bool {
        match (self.platform, class.platform) {
            (Some(own), platform) if own == platform => true,
            (Some(Platform::Moodle), _) | (_, Platform::Moodle) => false,
            _ => {
                let [by_name, by_id] = [Clue::WholeName, Clue::SameId]
                    .map(|clue| clue.leads(&self.members, &class.handins));
                let named = by_name.iter().zip(&by_id).filter(|(names, _)| !names.is_empty());
                let (agree, differ): (Vec<_>, Vec<_>) =
                    named.partition(|(names, ids)| ids.iter().any(|id| names.contains(id)));
                agree.len() > differ.len()
            }
        }
    }

    /// For each submission, its member and the clue that showed that, if there is just one.
    fn owners(&self, class: &Class, shares_ids: bool) -> Vec<Option<(usize, Clue)>> {
        let (members, handins) = (&self.members, &class.handins);
        let has_moodles =
            self.platform == Some(Platform::Moodle) || class.platform == Platform::Moodle;
        let surest_first = [
            shares_ids.then_some(Clue::SameId),
            Some(Clue::NameAndSection),
            Some(Clue::WholeName),
            (!shares_ids && !has_moodles).then_some(Clue::LikeId),
            Some(Clue::NameIsId),
            Some(Clue::IdInName),
            Some(Clue::NameInName),
        ];
        let named = Clue::NameInName.leads(members, handins);
        let is_namesake = |at: usize, member: &Member| {
            named[at]
                .iter()
                .all(|&other| plain(&member.name).contains(&plain(&members[other].name)))
        };
        let (mut owners, mut is_taken) = (vec![None; handins.len()], vec![false; members.len()]);
        let mut is_placed = vec![false; handins.len()];
        for clue in surest_first.into_iter().flatten() {
            let is_credible = |at: usize, number: usize| {
                let (member, handin) = (&members[number], &handins[at]);
                match clue {
                    Clue::LikeId if class.platform == Platform::Canvas => {
                        may_be_named(member, handin)
                    }
                    // An id is more easily mistyped than a name.
                    Clue::IdInName => {
                        named[at].is_empty()
                            || named[at].contains(&number)
                            || is_namesake(at, member)
                    }
                    _ => true,
                }
            };
            let mut claims = HashMap::<usize, Vec<usize>>::new();
            for (at, mut leads) in clue.leads(members, handins).into_iter().enumerate() {
                leads.retain(|&number| !is_taken[number] && is_credible(at, number));
                if let ([number], false) = (&leads[..], is_placed[at]) {
                    claims.entry(*number).or_default().push(at);
                }
            }
            for (number, claimants) in claims {
                let chosen = settle(&claimants, handins);
                // A student's spare copy must not go to someone else on a weaker clue.
                claimants
                    .iter()
                    .for_each(|&at| is_placed[at] = chosen.is_some() || clue == Clue::IdInName);
                if let Some(at) = chosen {
                    (owners[at], is_taken[number]) = (Some((number, clue)), true);
                }
            }
        }
        owners
    }

    /// Gives submissions the roster's names, and adds a row for each student who has none.
    pub fn apply(&self, class: &mut Class) {
        let shares_ids = self.shares_ids(class);
        let owners = self.owners(class, shares_ids);
        // On import, an id of another kind would put a mark in someone else's row.
        let gives_ids =
            shares_ids || !matches!(class.platform, Platform::Canvas | Platform::Moodle);
        let student = |member: &Member| Student {
            id: member.ids.first().filter(|_| gives_ids).cloned().unwrap_or_default(),
            section: member.section.clone(),
            late: false,
        };
        let (mut strangers, mut is_present) = (Vec::new(), vec![false; self.members.len()]);
        for (handin, owner) in class.handins.iter_mut().zip(owners) {
            let Some((number, clue)) = owner else {
                handin.notes.push("not matched to the roster".to_owned());
                strangers.push(handin.name.clone());
                continue;
            };
            let (member, listed) = (&self.members[number], student(&self.members[number]));
            is_present[number] = true;
            if matches!(clue, Clue::LikeId | Clue::IdInName | Clue::NameInName) {
                handin.notes.push(format!("handed in as {}", handin.name));
            }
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
        class.warnings.extend_from_slice(&self.warnings);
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
