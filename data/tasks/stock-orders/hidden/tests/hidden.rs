use stock::{Order, OrderError, Warehouse};

fn warehouse() -> Warehouse {
    let mut warehouse = Warehouse::default();
    warehouse.stock("nail", 10, 3);
    warehouse.stock("saw", 1, 50);
    warehouse
}

#[test]
fn lines_count_together() {
    let mut warehouse = warehouse();
    assert_eq!(warehouse.fulfil(&Order::new(&[("nail", 4), ("saw", 1), ("nail", 6)])), Ok(80));
    assert_eq!(warehouse.count("nail"), 0);
}

#[test]
fn the_first_mention_decides_and_nothing_changes() {
    let mut warehouse = warehouse();
    let order = Order::new(&[("saw", 1), ("nail", 6), ("glue", 1), ("nail", 6), ("nail", 3)]);
    assert_eq!(warehouse.fulfil(&order), Err(OrderError::OutOfStock { item: "nail".into(), missing: 5 }));
    assert_eq!((warehouse.count("nail"), warehouse.count("saw")), (10, 1));
}

#[test]
fn an_unknown_item_can_come_first() {
    let order = Order::new(&[("glue", 1), ("saw", 2)]);
    assert_eq!(warehouse().fulfil(&order), Err(OrderError::UnknownItem("glue".into())));
}
