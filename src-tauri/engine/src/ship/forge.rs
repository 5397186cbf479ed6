//! The web pages of a remote's repository.

use url::Url;

use crate::folders::Git;
use crate::model::{ApiError, ErrorCode, Result};

/// Servers refuse addresses of 8 KB and more.
const MOST_URL_BYTES: usize = 7000;

pub struct Forge {
    /// The repository's own page.
    page: Url,
}

pub struct Proposal<'a> {
    pub base: &'a str,
    pub branch: &'a str,
    pub title: &'a str,
    pub body: &'a str,
}

impl Forge {
    /// `None` for a remote that is a folder.
    pub fn of(git: Git, remote: &str) -> Result<Option<Self>> {
        Ok(git.run(["remote", "get-url", "--", remote]).answer()?.as_deref().and_then(Self::at))
    }

    pub fn required(git: Git, remote: &str) -> Result<Self> {
        Self::of(git, remote)?.ok_or_else(|| {
            ApiError::new(
                ErrorCode::GitFailed,
                format!("the remote {remote} is a folder and has no pull requests; merge the branch with git"),
            )
        })
    }

    /// Whatever name and password the address holds are left behind.
    fn at(address: &str) -> Option<Self> {
        // Git's short form for ssh is `user@host:path`. One letter is a drive of Windows.
        let short = address
            .split_once(':')
            .filter(|(host, path)| host.len() > 1 && !host.contains('/') && !path.starts_with("//"));
        let url = Url::parse(&short.map_or(address.into(), |(host, path)| format!("ssh://{host}/{path}"))).ok()?;
        let (host, path) = (url.host_str()?, url.path().trim_matches('/'));
        let is_web = ["http", "https"].contains(&url.scheme());
        let port = url.port().filter(|_| is_web).map(|port| format!(":{port}")).unwrap_or_default();
        // These take ssh on the web's port, under a name of their own.
        let host =
            ["ssh.", "altssh."].iter().find_map(|prefix| host.strip_prefix(prefix).filter(|_| !is_web)).unwrap_or(host);
        let page =
            format!("{}://{host}{port}/{}", if is_web { url.scheme() } else { "https" }, path.trim_end_matches(".git"));
        Some(Self { page: Url::parse(&page).ok()? })
    }

    pub fn owner(&self) -> &str {
        self.page.path().split('/').nth(1).unwrap_or_default()
    }

    /// Any other may be a company's own GitHub.
    pub fn is_no_github(&self) -> bool {
        ["gitlab", "gitea", "forgejo", "codeberg", "bitbucket"].iter().any(|name| self.has_in_host(name))
    }

    /// `fork` is where the branch is, if that is another repository.
    pub fn new_request(&self, fork: Option<&Self>, Proposal { base, branch, title, body }: &Proposal) -> String {
        let with = |body: &str| {
            let is_gitlab = self.has_in_host("gitlab");
            let mut url = fork.filter(|_| is_gitlab).unwrap_or(self).page.clone();
            let range =
                format!("{base}...{}{branch}", fork.map(|fork| format!("{}:", fork.owner())).unwrap_or_default());
            let (path, fields) = if is_gitlab {
                let fields =
                    [("source_branch", *branch), ("target_branch", base), ("title", title), ("description", body)];
                (
                    "-/merge_requests/new".into(),
                    fields.map(|(name, value)| (format!("merge_request[{name}]"), value)).to_vec(),
                )
            } else {
                // GitHub and Gitea have the same page.
                (
                    format!("compare/{range}"),
                    vec![("expand".into(), "1"), ("title".into(), *title), ("body".into(), body)],
                )
            };
            if let Ok(mut segments) = url.path_segments_mut() {
                segments.extend(path.split('/'));
            }
            url.query_pairs_mut().extend_pairs(fields.into_iter().filter(|(_, value)| !value.is_empty()));
            url.to_string()
        };
        Some(with(body)).filter(|url| url.len() <= MOST_URL_BYTES).unwrap_or_else(|| with(""))
    }

    fn has_in_host(&self, name: &str) -> bool {
        self.page.host_str().is_some_and(|host| host.contains(name))
    }
}
