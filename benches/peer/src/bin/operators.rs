//! domtb's operators against those of the `cgt` crate. `scripts/check-operators.sh` runs it.

use std::collections::HashSet;

use cgt::numeric::rational::Rational;
use cgt::short::partizan::canonical_form::CanonicalForm;
use domtb::{Dyadic, Notation, Player, Position, Tablebase, Value};
use rand::{Rng, SeedableRng};

fn theirs(value: &Value) -> CanonicalForm {
    value.to_text(Notation::Plain).unwrap().parse().unwrap()
}

fn ours(form: &CanonicalForm) -> Value {
    form.to_string().parse().unwrap_or_else(|error| panic!("{form}: {error}"))
}

fn rational(number: Dyadic) -> Rational {
    number.to_string().parse().unwrap()
}

fn check(game: &Value) {
    let form = theirs(game);
    for tax in ["1/4", "1/2", "1", "7/4"] {
        let cooled = form.cool(tax.parse().unwrap());
        assert_eq!(
            game.cooled(tax.parse().unwrap()).unwrap(),
            ours(&cooled),
            "cool({game}, {tax})"
        );
    }
    for by in ["1", "1/2", "*", "1*"].map(|text| text.parse::<Value>().unwrap()) {
        assert_eq!(game.heated(&by).unwrap(), ours(&form.heat(&theirs(&by))), "heat({game}, {by})");
    }
    assert_eq!(game.reduced().unwrap(), ours(&form.reduced()), "reduce({game})");

    let left: Vec<CanonicalForm> = form.left_moves().map(|it| it.into_owned()).collect();
    let right: Vec<CanonicalForm> = form.right_moves().map(|it| it.into_owned()).collect();
    for (player, options) in [(Player::Vertical, left), (Player::Horizontal, right)] {
        let gain = |it| if player == Player::Vertical { it - &form } else { &form - it };
        let [plain, gains] = [game.options(player), game.incentives(player)]
            .map(|all| HashSet::<Value>::from_iter(all.unwrap()));
        assert_eq!(plain, options.iter().map(ours).collect(), "options of {game}");
        assert_eq!(
            gains,
            options.iter().map(|it| ours(&gain(it))).collect(),
            "incentives of {game}"
        );
    }
    let (walls, graph) = (game.thermograph().unwrap(), form.thermograph());
    for (corners, wall) in [(walls.left, graph.left_wall), (walls.right, graph.right_wall)] {
        for (tax, stop) in corners {
            assert_eq!(wall.value_at(rational(tax)), rational(stop), "thermograph of {game}");
        }
    }
}

fn main() {
    let mut prober = Tablebase::open("none").unwrap().prober();
    let (mut random, mut games) = (rand::rngs::StdRng::seed_from_u64(1), HashSet::new());
    while games.len() < 500 {
        let position = Position::from_fn(4, 4, |_, _| random.random_bool(0.75)).unwrap();
        games.insert(prober.query(&position).unwrap().value.unwrap());
    }
    games.iter().for_each(check);
    println!("{} values of random 4x4 positions: the operators agree with cgt", games.len());
}
