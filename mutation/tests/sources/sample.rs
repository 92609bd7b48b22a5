fn run(cells: &[u16], start: usize, end: usize) -> usize {
    if let Some(0) = cells.get(start) {
        return end;
    }
    for index in start..end {
        match cells[index] {
            1 => break,
            _ => {}
        }
    }
    end << 1usize
}
