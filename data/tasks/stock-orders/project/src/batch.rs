use crate::{Order, Warehouse};

#[derive(Default)]
pub struct Summary {
    pub revenue: u64,
}

pub fn run_batch(warehouse: &mut Warehouse, orders: &[Order]) -> Summary {
    let mut summary = Summary::default();
    for order in orders {
        summary.revenue += warehouse.fulfil(order);
    }
    summary
}
