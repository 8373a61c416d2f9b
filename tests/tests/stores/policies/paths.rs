//! Reads paths by trying every way to choose one item from each list that they cross.

use std::collections::BTreeMap;

use serde_json::Value;

/// One item from each list or map, by the path that leads to it.
#[derive(Clone, Default)]
pub struct Choice(BTreeMap<String, usize>);

enum Reading<'a> {
    /// An absent value is null.
    Value(&'a Value),
    EmptyList,
    Unchosen {
        list: String,
        length: usize,
    },
}

impl Choice {
    /// Every choice among the lists that `paths` cross.
    pub fn all(root: &Value, paths: &[&str]) -> Vec<Self> {
        let mut open = vec![Self::default()];
        let mut complete = Vec::new();
        'choices: while let Some(choice) = open.pop() {
            for path in paths {
                if let Reading::Unchosen { list, length } = choice.follow(root, path) {
                    for index in 0..length {
                        let mut longer = choice.clone();
                        longer.0.insert(list.clone(), index);
                        open.push(longer);
                    }
                    continue 'choices;
                }
            }
            complete.push(choice);
        }
        complete
    }

    /// The value at `path`, or nothing if the path meets an empty list.
    pub fn read<'a>(&self, root: &'a Value, path: &str) -> Option<&'a Value> {
        match self.follow(root, path) {
            Reading::Value(value) => Some(value),
            Reading::EmptyList => None,
            Reading::Unchosen { list, .. } => panic!("no item of {list} was chosen"),
        }
    }

    fn follow<'a>(&self, root: &'a Value, path: &str) -> Reading<'a> {
        let mut value = root;
        let mut list = String::new();
        for name in path.split('.') {
            list = format!("{list}.{name}");
            let items: Vec<&Value> = match (name, &value[name]) {
                ("*", _) => value.as_object().unwrap().values().collect(),
                (_, Value::Array(items)) => items.iter().collect(),
                (_, field) => {
                    value = field;
                    continue;
                }
            };
            match self.0.get(&list) {
                Some(&index) => value = items[index],
                None if items.is_empty() => return Reading::EmptyList,
                None => {
                    return Reading::Unchosen {
                        list,
                        length: items.len(),
                    };
                }
            }
        }
        Reading::Value(value)
    }
}
