mod batch;
mod order;
mod warehouse;

pub use batch::{run_batch, Summary};
pub use order::Order;
pub use warehouse::Warehouse;
