use crate::{Order, OrderError, Warehouse};

#[derive(Default)]
pub struct Summary {
    pub revenue: u64,
    pub refused: Vec<(usize, OrderError)>,
}

pub fn run_batch(warehouse: &mut Warehouse, orders: &[Order]) -> Summary {
    let mut summary = Summary::default();
    for (index, order) in orders.iter().enumerate() {
        match warehouse.fulfil(order) {
            Ok(total) => summary.revenue += total,
            Err(error) => summary.refused.push((index, error)),
        }
    }
    summary
}
