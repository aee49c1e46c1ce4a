//! Which documents belong together: those that name each other's agents, and the libraries that they import.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::files::ProjectFile;

/// The files that some chain of links joins to one of `starts`, in their order in `files`.
pub(super) fn linked(files: &[Rc<ProjectFile>], starts: &[&ProjectFile]) -> Vec<Rc<ProjectFile>> {
    let mut neighbours = BTreeMap::<_, Vec<_>>::new();
    for (from, to) in imports(files).into_iter().chain(handoffs(files)) {
        neighbours.entry(&from.path).or_default().push(&to.path);
        neighbours.entry(&to.path).or_default().push(&from.path);
    }
    let mut open: Vec<_> = starts.iter().map(|start| &start.path).collect();
    let mut reached: BTreeSet<_> = open.iter().copied().collect();
    while let Some(path) = open.pop() {
        open.extend(neighbours.get(path).into_iter().flatten().filter(|&&next| reached.insert(next)));
    }
    files.iter().filter(|file| reached.contains(&file.path)).cloned().collect()
}

fn imports(files: &[Rc<ProjectFile>]) -> Vec<(&ProjectFile, &ProjectFile)> {
    let by_name: BTreeMap<_, _> = files.iter().map(|file| (file.full_name(), &**file)).collect();
    let imports = files.iter().flat_map(|file| file.links().imports.iter().map(move |name| (&**file, name)));
    imports.filter_map(|(file, name)| Some((file, *by_name.get(name)?))).collect()
}

/// Two flows side by side may have agents of one name, so a name means the nearest.
fn handoffs(files: &[Rc<ProjectFile>]) -> Vec<(&ProjectFile, &ProjectFile)> {
    let mut declaring = BTreeMap::<_, Vec<&ProjectFile>>::new();
    for file in files {
        file.links().declared_agents.iter().for_each(|name| declaring.entry(name).or_default().push(file));
    }
    let mut links = Vec::new();
    for file in files {
        for candidates in file.links().named_agents.iter().filter_map(|name| declaring.get(name)) {
            let nearest = candidates.iter().min_by_key(|other| distance(file, other)).map(|other| other.folder());
            links.extend(candidates.iter().filter(|it| Some(it.folder()) == nearest).map(|&other| (&**file, other)));
        }
    }
    // An agent that its own folder uses is that flow's, and only shares its name with one that another folder names.
    let at_home = links.iter().filter(|(from, to)| from.folder() == to.folder() && from.path != to.path);
    let used_at_home: BTreeSet<_> = at_home.map(|(_, to)| &to.path).collect();
    let is_above = |from: &ProjectFile, to: &ProjectFile| to.path.starts_with(from.folder());
    links.iter().copied().filter(|(from, to)| is_above(from, to) || !used_at_home.contains(&to.path)).collect()
}

/// The folders to climb, and then the depth that is reached.
fn distance(from: &ProjectFile, to: &ProjectFile) -> (usize, usize) {
    (from.folder().ancestors().take_while(|folder| !to.path.starts_with(folder)).count(), to.path.iter().count())
}
