//! Bar charts of ratios, for the docs.

use std::path::Path;

use plotters::prelude::*;

/// Draws `notes/NAME.svg`, with one bar for each ratio on a logarithmic axis.
pub fn draw(name: &str, title: &str, ratios: &[(String, f64)]) -> anyhow::Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../notes/{name}.svg"));
    let area = SVGBackend::new(&path, (720, 80 + 26 * ratios.len() as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    let most = ratios.iter().map(|(_, ratio)| *ratio).fold(2.0, f64::max);
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 20))
        .margin(10)
        .x_label_area_size(24)
        .y_label_area_size(110)
        .build_cartesian_2d(
            (0.5..most * 1.6).log_scale(),
            (0..ratios.len() - 1).into_segmented(),
        )?;
    let row = |index: usize| ratios.len() - 1 - index;
    let label = |value: &SegmentValue<usize>| match value {
        SegmentValue::CenterOf(index) => ratios[row(*index)].0.clone(),
        _ => String::new(),
    };
    let mut mesh = chart.configure_mesh();
    mesh.disable_mesh()
        .label_style(("sans-serif", 15))
        .x_label_formatter(&|ratio| format!("{ratio}x"));
    mesh.y_labels(ratios.len()).y_label_formatter(&label).draw()?;
    for (index, &(_, ratio)) in ratios.iter().enumerate() {
        let corners =
            [(0.5, SegmentValue::Exact(row(index))), (ratio, SegmentValue::Exact(row(index) + 1))];
        let mut bar = Rectangle::new(corners, RGBColor(38, 97, 156).filled());
        bar.set_margin(4, 4, 0, 0);
        let figure = Text::new(format!("{ratio:.1}x"), (6, -6), ("sans-serif", 15));
        chart.draw_series([bar])?;
        chart.draw_series([
            EmptyElement::at((ratio, SegmentValue::CenterOf(row(index)))) + figure
        ])?;
    }
    Ok(area.present()?)
}
