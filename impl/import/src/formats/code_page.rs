//! The encoding of the text in the table of a Shapefile.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use yore::code_pages as dos;

/// Where the header of a `.dbf` has its language driver, which stands for a code page.
const DRIVER_OFFSET: usize = 29;

#[derive(Clone, Copy)]
pub enum CodePage {
    Standard(&'static Encoding),
    Dos(&'static dyn yore::CodePage),
    /// Windows-1252 by the header, but many programs write that header whatever the text is in.
    Ansi,
}

impl CodePage {
    /// The code page that the `.cpg` names, else the one in the table's header, else UTF-8.
    pub fn of(cpg: Option<&str>, dbf: &[u8]) -> Self {
        let marked = || Self::of_driver(*dbf.get(DRIVER_OFFSET)?);
        cpg.and_then(Self::named).or_else(marked).unwrap_or(Self::Standard(UTF_8))
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Standard(encoding) => encoding.decode(bytes).0.into(),
            Self::Dos(page) => page.decode_lossy(bytes).into(),
            Self::Ansi => str::from_utf8(bytes)
                .map_or_else(|_| Self::Standard(WINDOWS_1252).decode(bytes), String::from),
        }
    }

    /// The code page of a name such as `UTF-8`, `ANSI 1252`, `OEM 850` or `88592`.
    fn named(name: &str) -> Option<Self> {
        let labelled = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
        let digits = name.trim().trim_start_matches(|c: char| !c.is_ascii_digit());
        let iso = digits.strip_prefix("8859").map(|part| part.trim_start_matches(['-', '_']));
        match labelled(name).or_else(|| labelled(&format!("iso-8859-{}", iso?))) {
            Some(encoding) => Some(Self::Standard(encoding)),
            None => Self::numbered(digits.parse().ok()?),
        }
    }

    fn numbered(number: u16) -> Option<Self> {
        Some(Self::Dos(match number {
            437 => &dos::CP437,
            737 => &dos::CP737,
            850 => &dos::CP850,
            852 => &dos::CP852,
            855 => &dos::CP855,
            857 => &dos::CP857,
            860 => &dos::CP860,
            861 => &dos::CP861,
            862 => &dos::CP862,
            863 => &dos::CP863,
            864 => &dos::CP864,
            865 => &dos::CP865,
            869 => &dos::CP869,
            _ => return codepage::to_encoding_no_replacement(number).map(Self::Standard),
        }))
    }

    fn of_driver(driver: u8) -> Option<Self> {
        Self::numbered(match driver {
            87 => return Some(Self::Ansi),
            1 | 9 | 11 | 13 | 15 | 17 | 21 | 24 | 25 | 27 => 437,
            2 | 10 | 14 | 16 | 18 | 20 | 22 | 26 | 29 | 37 | 55 => 850,
            3 | 88 | 89 => 1252,
            4 => 10000,
            8 | 23 | 102 => 865,
            19 | 123 => 932,
            28 | 108 => 863,
            31 | 34 | 35 | 64 | 100 | 135 => 852,
            36 => 860,
            38 | 101 => 866,
            77 | 122 => 936,
            78 | 121 => 949,
            79 | 120 => 950,
            80 | 124 => 874,
            103 => 861,
            106 | 134 => 737,
            107 | 136 => 857,
            125 => 1255,
            126 => 1256,
            150 => 10017,
            200 => 1250,
            201 => 1251,
            202 => 1254,
            203 => 1253,
            204 => 1257,
            _ => return None,
        })
    }
}
