//! A trained actor, run by tract on the observations that it was trained on.

use std::fs::File;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use fieldproof_checked::action::Normalised;
use fieldproof_fleet::observation::{Group, Layout};
use fieldproof_fleet::{ActionKind, Agent, Observation, Params, Policy};
use serde::Deserialize;
use serde_json::json;
use tract_onnx::pb::{ModelProto, TensorProto};
use tract_onnx::prelude::{
    Datum, DatumExt, Framework, InferenceModelExt, Tensor, TypedModel, TypedRunnableModel, tvec,
};
use tract_onnx::tract_hir::infer::Factoid;

/// The key of the model's metadata, and the version of what it holds.
const KEY: &str = "fieldproof";
const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 30;

/// What a model observes, and how it acts.
#[derive(Deserialize)]
struct Metadata {
    action: ActionKind,
    observation: Vec<(Group, Vec<usize>)>,
}

/// A network from a row of observed values to the two numbers of an action.
pub struct Actor {
    kind: ActionKind,
    layout: Layout,
    plan: TypedRunnableModel<TypedModel>,
    /// The first error in running the network. The action was then NaN, which counts as 0.
    pub failure: Arc<OnceLock<String>>,
}

impl Actor {
    /// The actor of an ONNX file, if it can observe this vehicle.
    pub fn read(path: &Path, params: &Params) -> Result<Self> {
        let file = File::open(path)?;
        ensure!(file.metadata()?.len() <= MAX_BYTES, "it is larger than 1 GiB");
        let proto = tract_onnx::onnx().proto_model_for_read(&mut file.take(MAX_BYTES));
        let proto = proto.context("it is not an ONNX model")?;
        let Metadata { action, observation } = metadata(&proto)?;
        let layout = layout(&observation, params)?;
        let plan = catch_panic(|| plan(proto, layout.size()))?;
        let actor = Self { kind: action, layout, plan, failure: Arc::default() };
        catch_panic(|| actor.answer(Tensor::zero::<f32>(&[1, actor.layout.size()])?))?;
        Ok(actor)
    }

    fn action(&self, seen: &Observation) -> Result<Normalised> {
        let mut observation = Tensor::zero::<f32>(&[1, self.layout.size()])?;
        self.layout.write(seen, observation.as_slice_mut()?)?;
        self.answer(observation)
    }

    fn answer(&self, observation: Tensor) -> Result<Normalised> {
        let outputs = self.plan.run(tvec![observation.into()])?;
        match outputs[0].as_slice::<f32>().context("its output must be float32")? {
            &[curvature, speed] => {
                Ok(Normalised { curvature: curvature.into(), speed: speed.into() })
            }
            other => bail!("it gives {} values, and an action has 2", other.len()),
        }
    }
}

impl Policy for Actor {
    /// Runs one row at a time, since a batch of another size may add up in another order.
    fn act(&self, agents: &mut [Agent], actions: &mut [Normalised]) {
        for (agent, action) in agents.iter().zip(actions) {
            *action = self.action(&agent.observation).unwrap_or_else(|cause| {
                self.failure.get_or_init(|| format!("{cause:#}"));
                Normalised { curvature: f64::NAN, speed: f64::NAN }
            });
        }
    }

    fn kind(&self) -> ActionKind {
        self.kind
    }
}

fn metadata(proto: &ModelProto) -> Result<Metadata> {
    let entry = proto.metadata_props.iter().find(|entry| entry.key == KEY).with_context(|| {
        format!("its metadata has no key {KEY:?}, which says what it observes and how it acts")
    })?;
    let read = || {
        let tree: serde_json::Value = serde_json::from_str(&entry.value)?;
        fieldproof_files::format::check(&tree["format"], FORMAT)?;
        Ok(serde_json::from_value(tree)?)
    };
    read().with_context(|| format!("its metadata {KEY:?}"))
}

fn layout(observation: &[(Group, Vec<usize>)], params: &Params) -> Result<Layout> {
    for (group, shape) in observation {
        ensure!(*group != Group::Critic, "it reads the critic's group, which no vehicle has");
        let (name, own) = (json!(group), group.shape(params));
        ensure!(
            *shape == own,
            "its group {name} has the shape {shape:?}, and this vehicle's {own:?}"
        );
    }
    let groups: Vec<Group> = observation.iter().map(|&(group, _)| group).collect();
    Ok(Layout::new(&groups, params)?)
}

fn plan(mut proto: ModelProto, size: usize) -> Result<TypedRunnableModel<TypedModel>> {
    let graph = proto.graph.as_mut().context("it has no graph")?;
    graph.initializer.iter().try_for_each(fills_its_shape)?;
    // The shapes that a file declares inside it name the batch, which is 1 here.
    graph.value_info.clear();
    let reader = tract_onnx::onnx().with_ignore_output_shapes(true);
    let model = reader.model_for_proto_model(&proto)?;
    let (inputs, outputs) = (model.inputs.len(), model.outputs.len());
    ensure!(
        (inputs, outputs) == (1, 1),
        "it has {inputs} inputs and {outputs} outputs, not 1 and 1"
    );
    let input = model.input_fact(0)?;
    let width = input.shape.dims().last().and_then(|it| it.concretize()?.as_i64());
    ensure!(
        input.datum_type.concretize() == Some(f32::datum_type())
            && input.shape.dims().count() == 2
            && width.is_none_or(|width| width == size as i64),
        "its input is {input:?}, and its groups make rows of {size} float32"
    );
    model.with_input_fact(0, f32::fact([1, size]).into())?.into_optimized()?.into_runnable()
}

/// tract would allocate for any shape, and then panic.
fn fills_its_shape(TensorProto { name, dims, raw_data, .. }: &TensorProto) -> Result<()> {
    let count: f64 = dims.iter().map(|&length| length as f64).product();
    let fits = [1.0, 2.0, 4.0, 8.0].iter().any(|bytes| bytes * count == raw_data.len() as f64);
    ensure!(fits || raw_data.is_empty(), "the weights {name:?} do not fill their shape {dims:?}");
    Ok(())
}

/// tract trusts a model, and panics on some that are damaged.
fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("the model is damaged")))
}
