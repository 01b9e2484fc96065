//! Documents of other shapes and sizes, made from the three recorded ones.

use std::collections::BTreeMap;

use jobcond::State;
use jobcond_benches::{Answer, Case};
use serde_json::value::RawValue;

/// Rewrites the members of the root, which keep their order and their bytes.
fn edited(case: &Case, edit: impl Fn(&mut Vec<(String, String)>)) -> Case {
    let members: BTreeMap<&str, &RawValue> = serde_json::from_str(&case.json).unwrap();
    let mut members: Vec<_> = members.into_iter().collect();
    members.sort_by_key(|(_, value)| value.get().as_ptr());
    let mut members = members
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value.get().to_owned()))
        .collect();
    edit(&mut members);
    let members: Vec<_> = members
        .iter()
        .map(|(key, value)| format!("\"{key}\":{value}"))
        .collect();
    Case {
        json: format!("{{{}}}\n", members.join(",")),
        ..case.clone()
    }
}

/// Makes each of these members ten times as large, by putting nine copies of it before its own members.
pub fn enlarged(case: &Case, keys: &[&str]) -> Case {
    edited(case, |members| {
        for (_, value) in members
            .iter_mut()
            .filter(|(key, _)| keys.contains(&key.as_str()))
        {
            let copies: String = (1..10)
                .map(|copy| format!("\"copy{copy}\":{value},"))
                .collect();
            value.insert_str(1, &copies);
        }
    })
}

/// Repeats the first condition until there are ten times as many.
pub fn more_conditions(case: &Case) -> Case {
    let conditions = gjson::get(&case.json, "status.conditions");
    let extra = format!("{},", conditions.get("0").json()).repeat(9 * conditions.array().len());
    Case {
        json: case.json.replace(
            conditions.json(),
            &format!("[{extra}{}", &conditions.json()[1..]),
        ),
        ..case.clone()
    }
}

pub fn shapes(case: &Case) -> [(&'static str, Case); 4] {
    let running = |case| Case {
        answer: Answer::new(State::Running, None, None),
        ..case
    };
    let unfinished = ["Failed", "Succeeded"]
        .iter()
        .fold(case.json.clone(), |json, word| {
            json.replace(&format!("\"{word}\""), "\"Running\"")
        });
    let pretty = gjson::get(&case.json, r#"@pretty:{"indent":"    "}"#)
        .json()
        .to_owned();
    [
        (
            "Still running",
            running(Case {
                json: unfinished,
                ..case.clone()
            }),
        ),
        (
            "Pretty-printed",
            Case {
                json: pretty,
                ..case.clone()
            },
        ),
        (
            "`status` first",
            edited(case, |members| members.rotate_right(1)),
        ),
        (
            "`status` absent",
            running(edited(case, |members| {
                members.retain(|(key, _)| key != "status")
            })),
        ),
    ]
}

/// JSON that has nothing to do with Kubernetes.
pub fn orders() -> String {
    let order = |id: u32| {
        let lines: Vec<_> = (0..id % 4)
            .map(|line| {
                format!(
                    r#"{{"sku":"S-{}","count":{line},"price":{}.5}}"#,
                    id % 97,
                    id % 50
                )
            })
            .collect();
        let customer = format!(
            r#"{{"name":"Customer {id}","address":{{"city":"City {}","zip":"{:05}"}}}}"#,
            id % 20,
            id * 7
        );
        format!(
            r#"{{"id":{id},"paid":{},"customer":{customer},"lines":[{}]}}"#,
            id.is_multiple_of(3),
            lines.join(",")
        )
    };
    let (orders, readings): (Vec<_>, Vec<_>) = (0..500)
        .map(|id| (order(id), (id * 37 % 1000).to_string()))
        .unzip();
    format!(
        r#"{{"shop":{{"name":"North","orders":[{}],"readings":[{}]}},"page":1}}"#,
        orders.join(","),
        readings.join(",")
    )
}
