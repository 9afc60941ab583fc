//! Maps and routes on generated, drawn and real farms, judged by `geo` on the survey.

mod draw;
mod generated;
mod maps;
mod poses;
mod rules;
mod untidy;
mod with_test_data;
