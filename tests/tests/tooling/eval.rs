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

fn cases(count: usize) -> Vec<Case> {
    let line = "{\"request\":\"Add 2.\",\"tool\":\"add\",\"arguments\":{\"n\":{\"any_of\":[2,3]}}}\r\n\r\n";
    Case::read(
        format!(
            "\u{feff}{{\"request\":\"Hi.\",\"tool\":null}}\n{}",
            line.repeat(count - 1)
        )
        .as_bytes(),
    )
    .unwrap()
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
    assert_eq!(
        report
            .trials
            .iter()
            .map(|trial| (trial.verdict, trial.recovered))
            .collect::<Vec<_>>(),
        expected
    );
    assert!(
        report.trials[1].trace.is_empty()
            && json!(report.trials[3].trace)
                .to_string()
                .contains("must be at most 9")
    );

    let model = Model::start([adding(1), says("Sorry.")]).await;
    let with_bodies = Eval::with_bodies(
        model.endpoint(Provider::new(Api::Anthropic).with_model("m")),
        tools().bind(()),
    );
    let report = with_bodies
        .run(
            &cases(1),
            tempfile::NamedTempFile::new().unwrap(),
            |_, _| {},
        )
        .await
        .unwrap();
    assert!(
        json!(report.trials[0].trace)
            .to_string()
            .contains("internal_error")
    );
}

#[tokio::test]
async fn an_interrupted_run_resumes_and_another_run_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(
        eval(&Model::start([says("Hello.")]).await)
            .run(&cases(3), &file, |_, _| {})
            .await
            .is_err()
    );
    std::fs::write(
        &file,
        std::fs::read_to_string(&file).unwrap() + r#"{"version":1,"finger"#,
    )
    .unwrap();

    let (model, mut progress) = (Model::start([says("No."), says("No.")]).await, Vec::new());
    let report = eval(&model)
        .run(&cases(3), &file, |_, done| progress.push(done))
        .await
        .unwrap();
    assert_eq!(
        (
            report.count(Verdict::Correct),
            report.count(Verdict::MissingCall),
            progress
        ),
        (1, 2, vec![2, 3])
    );
    assert_eq!(
        Report::read(file.reopen().unwrap()).unwrap().trials.len(),
        3
    );
    assert!(
        eval(&model)
            .with_system("New.")
            .run(&cases(3), &file, |_, _| {})
            .await
            .unwrap_err()
            .to_string()
            .contains("use another file")
    );
}

#[test]
fn a_faulty_case_is_named_by_its_line() {
    for line in [
        r#"{"request":"Hi."}"#,
        r#"{"request":"Hi.","tool":null,"argument":{}}"#,
        "[",
        r#"{"id":"1","request":"Hi.","tool":null}"#,
    ] {
        let text = format!("{{\"request\":\"Hi.\",\"tool\":null}}\n\n{line}");
        assert!(
            Case::read(text.as_bytes())
                .unwrap_err()
                .to_string()
                .starts_with("line 3")
        );
    }
}

#[test]
fn intervals_are_wilsons_and_agresti_mins() {
    let run = |correct: std::ops::Range<usize>| {
        let line = |id: usize| json!({"version": 1, "fingerprint": "", "id": id.to_string(), "verdict": if correct.contains(&id) { "correct" } else { "wrong_tool" }});
        Report::read(
            (0..20)
                .map(|id| format!("{}\n", line(id)))
                .collect::<String>()
                .as_bytes(),
        )
        .unwrap()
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
    assert_eq!(
        run(0..10)
            .compare(&run(2..18))
            .change(Verdict::Correct)
            .to_string(),
        "30% (0 to 55)"
    );
}

#[test]
fn the_manuals_table_is_the_comparison_of_the_stored_runs() {
    let [vague, finished] = ["vague", "finished"].map(|name| {
        Report::read(
            std::fs::File::open(format!("../examples/support/eval/{name}-results.jsonl")).unwrap(),
        )
        .unwrap()
    });
    assert!(
        include_str!("../../../docs/tooling.md")
            .contains(&format!("```text\n{}```", vague.compare(&finished)))
    );
}
