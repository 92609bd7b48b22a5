/// The runtime of a mutant schema. mutation/src/schema.rs has the protocol.
mod karel_schema {
    use std::io::Write;

    const UNSELECTED: i32 = i32::MIN;

    // Atomics would cost several calls each in an unoptimized build.
    static mut MUTANT: i32 = UNSELECTED;
    static mut FUEL: i64 = 0;
    static mut COUNTS: [u32; 3 * @site_count] = [0; 3 * @site_count];

    unsafe fn select() {
        let text = std::fs::read_to_string(std::env::var_os("KAREL_SELECTOR").unwrap()).unwrap();
        let mut fields = text.split_whitespace();
        MUTANT = fields.next().unwrap().parse().unwrap();
        FUEL = fields.next().unwrap().parse().unwrap();
    }

    unsafe fn report(probe: usize) {
        COUNTS[probe] += 1;
        if COUNTS[probe] & (COUNTS[probe] - 1) == 0 {
            let _ = std::io::stderr().write_all(format!("\x1e{}\n", probe).as_bytes());
        }
    }

    pub fn enter(site: usize) -> i32 {
        unsafe {
            if MUTANT == UNSELECTED {
                select();
            }
            FUEL -= 1;
            if FUEL < 0 {
                std::process::exit(121);
            }
            if MUTANT < 0 {
                report(3 * site);
            }
            MUTANT
        }
    }

    pub fn branch(site: usize, outcome: bool) -> bool {
        unsafe {
            if MUTANT < 0 {
                report(3 * site + 1 + outcome as usize);
            }
        }
        outcome
    }
}
