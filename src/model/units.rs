//! Sizes, times and marks, as they are typed and as they are shown.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, de};

/// A number of bytes. Every prefix is a power of 1024, as on every judge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Size(pub u64);

impl Size {
    /// From kibibytes.
    pub const fn kib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 10))
    }

    /// From mebibytes.
    pub const fn mib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 20))
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let not_a_size =
            || format!("`{text}` is not a size: write it like \"256M\", \"64K\" or \"1G\"");
        let number: f64 = number.trim().parse().map_err(|_| not_a_size())?;
        let shift = match unit.to_ascii_lowercase().as_str() {
            "" => return Err(format!("`{text}` needs a unit: for megabytes write \"{text}M\"")),
            "b" => 0,
            "k" | "kb" | "kib" => 10,
            "m" | "mb" | "mib" => 20,
            "g" | "gb" | "gib" => 30,
            _ => return Err(not_a_size()),
        };
        let bytes = number * f64::from(1 << shift);
        if !(1.0..=Self::mib(1 << 20).0 as f64).contains(&bytes) {
            return Err(format!("`{text}` is out of range: a size is from 1B to 1024G"));
        }
        Ok(Self(bytes as u64))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
        let (shift, unit) =
            units.into_iter().find(|(shift, _)| self.0 >> shift > 0).unwrap_or((0, "B"));
        let value = self.0 as f64 / f64::from(1 << shift);
        let decimals = usize::from(value.fract() != 0.0);
        f.pad(&format!("{value:.decimals$} {unit}"))
    }
}

/// A length of time that a user sets: `"1s"`, `"500ms"`, or a number of seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub Duration);

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let time = match text.parse::<f64>() {
            Ok(number) if number > 100.0 => {
                return Err(format!("`{text}` needs a unit: write \"{text}ms\" or \"{text}s\""));
            }
            Ok(seconds) => Duration::try_from_secs_f64(seconds).unwrap_or_default(),
            Err(_) => humantime::parse_duration(&text.to_lowercase()).map_err(|_| {
                format!("`{text}` is not a time: write it like \"1s\", \"500ms\" or 1.5")
            })?,
        };
        if !(Duration::from_millis(1)..=Duration::from_secs(24 * 3600)).contains(&time) {
            return Err(format!("`{text}` is out of range: a time is from 1ms to 24h"));
        }
        Ok(Self(time))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.as_millis() {
            millis @ ..1000 => write!(f, "{millis} ms"),
            millis => write!(f, "{} s", millis as f64 / 1000.0),
        }
    }
}

/// Reads a string or a number through `T`'s `FromStr`, so that both get the same checks.
fn typed<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(input: D) -> Result<T, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number with its unit, in quotes")]
    enum Typed {
        Text(String),
        Number(f64),
    }
    match Typed::deserialize(input)? {
        Typed::Text(text) => text.parse(),
        Typed::Number(number) => number.to_string().parse(),
    }
    .map_err(de::Error::custom)
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        typed(input)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() { typed(input) } else { u64::deserialize(input).map(Self) }
    }
}

/// A measured time, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Millis(pub f64);

impl From<Duration> for Millis {
    fn from(time: Duration) -> Self {
        Self(time.as_micros() as f64 / 1000.0)
    }
}

impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match self.0 {
            ..99.95 => format!("{:.1} ms", self.0),
            ..999.5 => format!("{:.0} ms", self.0),
            _ => format!("{:.2} s", self.0 / 1000.0),
        })
    }
}

/// A mark, or a part of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Points(pub f64);

impl Points {
    /// Drops the noise of adding fractions, so that three thirds make a whole.
    pub fn tidy(self) -> Self {
        Self((self.0 * 1e6).round() / 1e6 + 0.0)
    }

    /// To the two decimals that a gradebook shows.
    pub fn rounded(self) -> f64 {
        (self.0 * 100.0).round() / 100.0 + 0.0
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.rounded().to_string())
    }
}
