//! The losses of a run as a picture.

use anyhow::Result;
use plotters::prelude::*;
use reedswitch_base::FileKind;

pub(super) const KIND: FileKind = FileKind::new("a plot", |start| start.starts_with(b"<svg"));

/// An SVG of the training and validation loss after each round.
pub(super) fn svg(losses: &[[f32; 2]]) -> Result<String> {
    // The first rounds are so high that they would flatten the rest.
    let settled = losses[losses.len() / 10..].as_flattened().iter().copied();
    let (low, high) = settled.fold((1.0_f32, 0.0_f32), |(low, high), x| (low.min(x), high.max(x)));
    let mut text = String::new();
    {
        let page = SVGBackend::with_string(&mut text, (900, 500)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .margin(15)
            .x_label_area_size(40)
            .y_label_area_size(70)
            .build_cartesian_2d(0..losses.len(), 0.97 * low..1.03 * high + f32::EPSILON)?;
        chart
            .configure_mesh()
            .x_desc("round")
            .y_desc("mean squared error")
            .light_line_style(TRANSPARENT)
            .draw()?;
        for (series, (name, color)) in
            [("training", BLUE), ("validation", RED)].into_iter().enumerate()
        {
            let points = (1..).zip(losses).map(|(round, loss)| (round, loss[series]));
            chart
                .draw_series(LineSeries::new(points, color))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], color));
        }
        chart.configure_series_labels().position(SeriesLabelPosition::UpperRight).draw()?;
        page.present()?;
    }
    Ok(text)
}
