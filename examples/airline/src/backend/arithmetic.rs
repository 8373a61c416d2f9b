//! Evaluating arithmetic, by recursive descent.

/// The value of `expression` to two decimal places, unless it is malformed or not finite.
pub fn evaluate(expression: &str) -> Option<f64> {
    let mut parser = Parser { rest: expression };
    let value = parser.sum()?;
    let rounded = (value * 100.0).round() / 100.0;
    if parser.rest.trim().is_empty() && rounded.is_finite() {
        Some(rounded)
    } else {
        None
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn sum(&mut self) -> Option<f64> {
        let mut value = self.product()?;
        loop {
            if self.take('+') {
                value += self.product()?;
            } else if self.take('-') {
                value -= self.product()?;
            } else {
                return Some(value);
            }
        }
    }

    fn product(&mut self) -> Option<f64> {
        let mut value = self.factor()?;
        loop {
            if self.take('*') {
                value *= self.factor()?;
            } else if self.take('/') {
                value /= self.factor()?;
            } else {
                return Some(value);
            }
        }
    }

    fn factor(&mut self) -> Option<f64> {
        if self.take('-') {
            return Some(-self.factor()?);
        }
        if self.take('+') {
            return self.factor();
        }
        if self.take('(') {
            let value = self.sum()?;
            return if self.take(')') { Some(value) } else { None };
        }
        self.number()
    }

    fn number(&mut self) -> Option<f64> {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let digits = &text[..text.len() - self.rest.len()];
        digits.parse().ok()
    }

    /// Moves past `symbol`, if it comes next.
    fn take(&mut self, symbol: char) -> bool {
        match self.rest.trim_start().strip_prefix(symbol) {
            Some(rest) => {
                self.rest = rest;
                true
            }
            None => false,
        }
    }
}
