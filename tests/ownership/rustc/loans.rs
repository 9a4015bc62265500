//! The statements with references, guards and `inout` calls. These can be errors.

use super::generate::{Role, Variable, Writer};
use super::types::GUARD;
use crate::program::{Effect, Place};

/// The functions of the prelude that take references, as `.own` declares them.
pub const DECLARATIONS: &str = "
    fn change { params { a } inout { a } }
    fn swap { params { a, b } inout { a, b } }
    fn update { params { a, b } inout { a } borrowed { b } }
    fn push { params { a, b } inout { a } owned { b } }
";

/// A value or a reference to borrow.
struct Lender {
    place: Place,
    /// The Rust that borrows it.
    rust: String,
}

fn call(callee: &str, arguments: &[&Place]) -> Vec<Effect> {
    let arguments = arguments
        .iter()
        .map(|&place| place.clone().into())
        .collect();
    let callee = callee.to_owned();
    vec![Effect::Call { callee, arguments }]
}

impl Writer {
    /// A variable that has one of these roles, and passes the test.
    fn variable(
        &mut self,
        roles: &[Role],
        test: impl Fn(&Self, &Place) -> bool,
    ) -> Option<Variable> {
        let suits =
            |variable: &&Variable| roles.contains(&variable.role) && test(self, &variable.place);
        let variables = Vec::from_iter(self.in_scope.iter().filter(suits).cloned());
        self.dice.pick(&variables)
    }

    fn lender(&mut self, is_exclusive: bool) -> Option<Lender> {
        let (roles, borrow): (&[Role], _) = match is_exclusive {
            true => (&[Role::Exclusive], "&mut "),
            false => (&[Role::Exclusive, Role::Shared], "&"),
        };
        if let Some(Variable { place, .. }) = self.variable(roles, |_, _| true)
            && self.dice.chance(45)
        {
            let rust = format!("{borrow}*{place}");
            return Some(Lender { place, rust });
        }
        let place = self.part(|_| true)?.place;
        let rust = format!("{borrow}{place}");
        Some(Lender { place, rust })
    }

    /// None if nothing in scope suits the statement that it has drawn.
    pub fn loan_statement(&mut self) -> Option<()> {
        const GUARDS: [Role; 2] = [Role::Lock, Role::Watch];
        match self.dice.below(24) {
            0..7 => self.set_reference()?,
            7..12 => {
                let Variable { place, .. } =
                    self.variable(&[Role::Shared, Role::Exclusive], |_, _| true)?;
                self.write(&format!("look(&*{place});"), vec![Effect::Use(vec![place])]);
            }
            12..16 => self.set_guard()?,
            16 => {
                let Variable { place, .. } = self.variable(&GUARDS, Self::has_value)?;
                self.write(&format!("look(&{place});"), vec![Effect::Use(vec![place])]);
            }
            17..19 => {
                let Variable { place, .. } = self.variable(&GUARDS, Self::has_value)?;
                let consume = Effect::Consume(vec![place.clone().into()]);
                self.write(&format!("take({place});"), vec![consume]);
                self.moved.insert(place);
            }
            19 => {
                let Variable {
                    place: source,
                    role,
                    ..
                } = self.variable(&GUARDS, Self::has_value)?;
                let consume = Effect::Consume(vec![source.clone().into()]);
                self.define_guard(role, &source.0, &source, Some(consume));
            }
            20 => self.push_guard()?,
            21 => {
                let only = self.lender(true)?;
                self.write(
                    &format!("change({});", only.rust),
                    call("change", &[&only.place]),
                );
            }
            choice => {
                let (callee, is_exclusive) = if choice == 22 {
                    ("swap", true)
                } else {
                    ("update", false)
                };
                let (first, second) = (self.lender(true)?, self.lender(is_exclusive)?);
                let rust = format!("{callee}({}, {});", first.rust, second.rust);
                self.write(&rust, call(callee, &[&first.place, &second.place]));
            }
        }
        Some(())
    }

    fn set_reference(&mut self) -> Option<()> {
        let is_exclusive = self.dice.chance(65);
        let (role, of) = match is_exclusive {
            true => (Role::Exclusive, "&mut dyn Any"),
            false => (Role::Shared, "&dyn Any"),
        };
        let Lender {
            place: target,
            rust,
        } = self.lender(is_exclusive)?;
        let (reference, rust) = match self.variable(&[role], |_, _| true) {
            Some(old) if self.dice.chance(45) => {
                (old.place.clone(), format!("{} = {rust};", old.place))
            }
            _ => {
                let new = self.declare(GUARD, role);
                (new.clone(), format!("let mut {new}: {of} = {rust};"))
            }
        };
        let effect = match is_exclusive {
            true => Effect::BorrowMut { reference, target },
            false => Effect::Borrow { reference, target },
        };
        self.write(&rust, vec![effect]);
        Some(())
    }

    /// Defines a variable, and has a reference of an outer scope borrow it.
    pub fn lend_outwards(&mut self) {
        let Some(Variable {
            place: reference, ..
        }) = self.variable(&[Role::Exclusive], |_, _| true)
        else {
            return;
        };
        let target = self.new_value();
        let rust = format!("{reference} = &mut {target};");
        self.write(&rust, vec![Effect::BorrowMut { reference, target }]);
    }

    fn set_guard(&mut self) -> Option<()> {
        let Variable { place, role, .. } =
            self.variable(&[Role::Shared, Role::Exclusive], |_, _| true)?;
        match role {
            Role::Exclusive => {
                self.define_guard(Role::Lock, &format!("lock(&mut *{place})"), &place, None)
            }
            _ => self.define_guard(Role::Watch, &format!("watch({place})"), &place, None),
        }
        Some(())
    }

    /// Gives an old or a new guard the loans of `source`.
    fn define_guard(&mut self, role: Role, value: &str, source: &Place, consume: Option<Effect>) {
        let old = self
            .variable(&[role], |_, place| place != source)
            .filter(|_| self.dice.chance(45));
        let (holder, start) = match &old {
            Some(old) => (old.place.clone(), ""),
            None => (self.declare(GUARD, role), "let mut "),
        };
        self.moved.remove(&holder);
        self.moved.extend(consume.is_some().then(|| source.clone()));
        let rust = format!("{start}{holder} = {value};");
        let mut statement = Vec::from_iter(consume);
        statement.push(Effect::Def(vec![holder.clone()]));
        statement.push(Effect::Holds {
            holder,
            source: source.clone(),
        });
        self.write(&rust, statement);
        if old.is_some() {
            self.may_return();
        }
    }

    /// Defines a guard with no loans.
    pub fn renew_guard(&mut self, guard: &Place) {
        self.moved.remove(guard);
        self.write(
            &format!("{guard} = Guard(PhantomData);"),
            vec![Effect::Def(vec![guard.clone()])],
        );
    }

    /// Only with shared loans. A body has no types, so ownlog takes it that a callee could store
    /// loans in whatever a guard borrows exclusively. Rust knows that these values cannot hold any.
    fn push_guard(&mut self) -> Option<()> {
        let into = self.variable(&[Role::Watch], Self::has_value)?.place;
        let is_other = |writer: &Self, place: &Place| writer.has_value(place) && *place != into;
        let guard = self.variable(&[Role::Watch], is_other)?.place;
        self.write(
            &format!("push(&mut {into}, {guard});"),
            call("push", &[&into, &guard]),
        );
        self.moved.insert(guard);
        self.may_return();
        Some(())
    }
}
