use stock::{run_batch, Order, OrderError, Warehouse};

#[test]
fn a_batch_skips_an_unknown_item() {
    let mut warehouse = Warehouse::default();
    warehouse.stock("nail", 10, 3);
    let summary = run_batch(&mut warehouse, &[Order::new(&[("glue", 1)]), Order::new(&[("nail", 2)])]);
    assert_eq!(summary.revenue, 6);
    assert_eq!(summary.refused, vec![(0, OrderError::UnknownItem("glue".into()))]);
}
