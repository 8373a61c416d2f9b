//! Evals against scripted replies: verdicts, resuming a run, and the statistics.

use serde_json::json;
use tool_runtime::provider::{Api, Provider};
use tool_runtime::tooling::eval::{Case, Eval, Report, Verdict};
use tool_runtime::{Catalog, catalog, tool};
use tool_tests::model::{Model, calls, says};

/// Adds.
#[tool]
fn add(
    #[doc = "A number."]
    #[arg(range(max = 9))]
    n: u8,
) {
    panic!("the body ran with {n}");
}

/// Clears.
#[tool]
fn clear() {}

fn tools() -> Catalog {
    catalog![add, clear].unwrap()
}

/// One case that wants no call, and then cases that want `add`, in a file as Windows saves it.
fn cases(count: usize) -> Vec<Case> {
    let greeting = "\u{feff}{\"request\":\"Hi.\",\"tool\":null}\n";
    let addition = "{\"request\":\"Add 2.\",\"tool\":\"add\",\
                    \"arguments\":{\"n\":{\"any_of\":[2,3]}}}\r\n\r\n";
    let file = format!("{greeting}{}", addition.repeat(count - 1));
    Case::read(file.as_bytes()).unwrap()
}

fn eval(model: &Model) -> Eval {
    Eval::new(
        model.endpoint(Provider::new(Api::Anthropic).with_model("m")),
        &tools(),
    )
}

#[tokio::test]
async fn each_kind_of_miss_is_counted_and_no_body_runs() {
    let adding = |n: u8| calls(&[("add", json!({"n": n}))]);
    let model = Model::start([
        adding(1),
        calls(&[("add", json!({"n": "2"}))]),
        calls(&[("clear", json!({}))]),
        adding(99),
        adding(3),
        adding(4),
        says("No."),
    ])
    .await;
    let file = tempfile::NamedTempFile::new().unwrap();
    let report = eval(&model).run(&cases(6), &file, |_, _| {}).await.unwrap();
    use Verdict::*;
    let expected = [
        (NeedlessCall, None),
        (Correct, None),
        (WrongTool, None),
        (InvalidArguments, Some(true)),
        (WrongValues, None),
        (MissingCall, None),
    ];
    let verdicts: Vec<_> = report
        .trials
        .iter()
        .map(|trial| (trial.verdict, trial.recovered))
        .collect();
    assert_eq!(verdicts, expected);
    assert!(report.trials[1].trace.is_empty());
    let trace = json!(report.trials[3].trace).to_string();
    assert!(trace.contains("must be at most 9"));

    let model = Model::start([adding(1), says("Sorry.")]).await;
    let with_bodies = Eval::with_bodies(
        model.endpoint(Provider::new(Api::Anthropic).with_model("m")),
        tools().bind(()),
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    let report = with_bodies.run(&cases(1), file, |_, _| {}).await.unwrap();
    let trace = json!(report.trials[0].trace).to_string();
    assert!(trace.contains("internal_error"));
}

#[tokio::test]
async fn an_interrupted_run_resumes_and_another_run_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // The model has one answer for three cases, so the run stops at the second.
    let model = Model::start([says("Hello.")]).await;
    assert!(eval(&model).run(&cases(3), &file, |_, _| {}).await.is_err());
    // A process that is killed may leave half a line.
    let written = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, written + r#"{"version":1,"finger"#).unwrap();

    let model = Model::start([says("No."), says("No.")]).await;
    let mut progress = Vec::new();
    let report = eval(&model)
        .run(&cases(3), &file, |_, done| progress.push(done))
        .await
        .unwrap();
    assert_eq!(report.count(Verdict::Correct), 1);
    assert_eq!(report.count(Verdict::MissingCall), 2);
    assert_eq!(progress, vec![2, 3]);
    let stored = Report::read(file.reopen().unwrap()).unwrap();
    assert_eq!(stored.trials.len(), 3);

    let changed = eval(&model).with_system("New.");
    let error = changed.run(&cases(3), &file, |_, _| {}).await.unwrap_err();
    assert!(error.to_string().contains("use another file"));
}

#[tokio::test]
async fn plain_errors_are_shown_for_the_second_try_and_make_another_run() {
    let adding = |n: u8| calls(&[("add", json!({"n": n}))]);
    let model = Model::start([says("Hello."), adding(99), adding(2)]).await;
    let file = tempfile::NamedTempFile::new().unwrap();
    let plain = eval(&model).with_plain_errors(true);
    plain.run(&cases(2), &file, |_, _| {}).await.unwrap();
    let sent = model.seen()[2].body.to_string();
    assert!(sent.contains("Now call the tool add again"), "{sent}");

    let error = eval(&model).run(&cases(2), &file, |_, _| {}).await;
    assert!(error.unwrap_err().to_string().contains("use another file"));
}

#[tokio::test]
async fn a_case_may_start_after_an_error_and_then_has_no_second_try() {
    let failed = json!({"name": "plus", "arguments": "{n: 2", "error": "No such tool."});
    let case = json!({"request": "Add 2.", "tool": "add", "earlier": [failed]});
    let cases = Case::read(case.to_string().as_bytes()).unwrap();
    let model = Model::start([calls(&[("add", json!({"n": 99}))])]).await;
    let file = tempfile::NamedTempFile::new().unwrap();
    let report = eval(&model).run(&cases, &file, |_, _| {}).await.unwrap();
    assert_eq!(report.trials[0].verdict, Verdict::InvalidArguments);
    assert_eq!(report.trials[0].recovered, None);

    let messages = &model.seen()[0].body["messages"];
    let call = &messages[1]["content"][0];
    assert_eq!(call["input"], json!({"malformed_arguments": "{n: 2"}));
    let answer = &messages[2]["content"][0];
    assert_eq!(answer["content"], "No such tool.");
    assert_eq!(answer["is_error"], true);
}

#[test]
fn a_faulty_case_is_named_by_its_line() {
    for line in [
        r#"{"request":"Hi."}"#,
        r#"{"request":"Hi.","tool":null,"argument":{}}"#,
        "[",
        r#"{"request":"Hi.","tool":null,"earlier":[{"name":"add","arguments":{}}]}"#,
        r#"{"id":"1","request":"Hi.","tool":null}"#,
    ] {
        let text = format!("{{\"request\":\"Hi.\",\"tool\":null}}\n\n{line}");
        let error = Case::read(text.as_bytes()).unwrap_err();
        assert!(error.to_string().starts_with("line 3"));
    }
}

#[test]
fn intervals_are_wilsons_and_agresti_mins() {
    let run = |correct: std::ops::Range<usize>| {
        let mut file = String::new();
        for id in 0..20 {
            let verdict = if correct.contains(&id) {
                "correct"
            } else {
                "wrong_tool"
            };
            let line =
                json!({"version": 1, "fingerprint": "", "id": id.to_string(), "verdict": verdict});
            file += &format!("{line}\n");
        }
        Report::read(file.as_bytes()).unwrap()
    };
    assert_eq!(
        run(0..10).share(Verdict::Correct).to_string(),
        "50% (30 to 70)"
    );
    assert_eq!(
        run(0..0).share(Verdict::Correct).to_string(),
        "0% (0 to 16)"
    );
    // 8 gained and 2 lost: 6/22 ± 1.96 × √(11 − 36/22) / 22.
    let change = run(0..10).compare(&run(2..18)).change(Verdict::Correct);
    assert_eq!(change.to_string(), "30% (0 to 55)");
}

#[test]
fn the_manuals_table_sums_up_the_stored_runs() {
    let mut table = String::new();
    for model in ["smollm2", "smollm3"] {
        let stored = |tools: &str| {
            let path = format!("../examples/support/eval/{model}/{tools}.jsonl");
            Report::read(std::fs::File::open(path).unwrap()).unwrap()
        };
        for tools in ["vague", "json", "plain"] {
            let report = stored(tools);
            let right = report.count(Verdict::Correct);
            let change = match tools {
                "vague" => String::new(),
                _ => stored("vague")
                    .compare(&report)
                    .change(Verdict::Correct)
                    .to_string(),
            };
            let tries: Vec<bool> = report
                .trials
                .iter()
                .filter_map(|trial| trial.recovered)
                .collect();
            let (good, all) = (tries.iter().filter(|&&good| good).count(), tries.len());
            table += &format!("| {model} | {tools} | {right} | {change} | {good} of {all} |\n");
        }
    }
    let page = include_str!("../../../docs/figures.md");
    assert!(page.contains(&table), "{table}");
}
