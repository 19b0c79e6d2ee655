use std::rc::Rc;

fn send(_: impl Send) {}
async fn pause() {}

pub async fn parse(text: &str) -> Result<Box<dyn std::fmt::Debug>, std::num::ParseIntError> {
    pause().await;
    Ok(Box::new(async { text.parse::<u8>() }.await?))
}

async fn ends_before() {
    { let _shared = Rc::new(1); }
    let moved = Rc::new(1);
    drop(moved);
    pause().await;
}

async fn held() {
    let _shared = Rc::new(1);
    pause().await;
}

pub fn fine() { send(ends_before()); send(async { pause().await }); }
pub fn not_send() { send(held()); } //~ error
pub async fn not_a_future() { 1u8.await; } //~ E0277
pub async fn endless() { endless().await } //~ E0733
pub async fn boxed() { Box::pin(boxed()).await }
