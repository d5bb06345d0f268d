mod batch;
mod order;
mod warehouse;

pub use batch::{run_batch, Summary};
pub use order::{Order, OrderError};
pub use warehouse::Warehouse;
