//! The ranges of Rust's number types.

use crate::json::Num;

/// A number type as schemars and OpenAPI name it in `format`.
pub(crate) struct Width {
    pub name: &'static str,
    pub min: Num,
    pub max: Num,
}

static ALL: &[Width] = &[
    integer("int8", i8::MIN as i128, i8::MAX as i128),
    integer("int16", i16::MIN as i128, i16::MAX as i128),
    integer("int32", i32::MIN as i128, i32::MAX as i128),
    integer("int64", i64::MIN as i128, i64::MAX as i128),
    integer("int128", i128::MIN, i128::MAX),
    integer("int", isize::MIN as i128, isize::MAX as i128),
    integer("uint8", 0, u8::MAX as i128),
    integer("uint16", 0, u16::MAX as i128),
    integer("uint32", 0, u32::MAX as i128),
    integer("uint64", 0, u64::MAX as i128),
    integer("uint", 0, usize::MAX as i128),
    Width {
        name: "uint128",
        min: Num::Int(0),
        max: Num::Float(u128::MAX as f64),
    },
    // The largest `f32` as it is written, which is a little more than its value.
    float("float", 3.402_823_5e38),
    float("double", f64::MAX),
];

const fn integer(name: &'static str, min: i128, max: i128) -> Width {
    Width {
        name,
        min: Num::Int(min),
        max: Num::Int(max),
    }
}

const fn float(name: &'static str, max: f64) -> Width {
    Width {
        name,
        min: Num::Float(-max),
        max: Num::Float(max),
    }
}

impl Width {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|width| width.name == name)
    }

    pub(super) fn holds(&self, number: Num) -> bool {
        self.min <= number && number <= self.max
    }
}
