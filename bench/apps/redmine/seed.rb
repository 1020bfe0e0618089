# Stores the records of seed.py, which arrive as JSON on standard input.
records = JSON.parse($stdin.read)
Setting.rest_api_enabled = "1"
Setting.gravatar_enabled = "0"
Setting.notified_events = []
Setting.default_issue_start_date_to_creation_date = "0"

ActiveRecord::Base.transaction do
  admin = User.find_by!(login: "admin")
  admin.update!(login: records["user"], firstname: "Ada", lastname: "Marsh", password: records["password"],
                must_change_passwd: false)
  User.current = admin
  people = records["people"].to_h do |login, name|
    first, last = name.split
    [login, User.create!(login: login, firstname: first, lastname: last, mail: "#{login}@example.com")]
  end
  # Otherwise Redmine makes whoever edits an issue its watcher, which would count as a wrong write.
  [admin, *people.values].each { |person| person.pref.update!(auto_watch_on: []) }
  IssueCustomField.create!(name: "Vessel", field_format: "list", is_for_all: true, is_filter: true,
                           trackers: Tracker.all, possible_values: ["Aurora", "Aurora II", "Borealis"])

  projects = ["Ferry", "Ferry 2"].to_h do |name|
    project = Project.create!(name: name, identifier: name.parameterize, is_public: false)
    [admin, *people.values].each do |person|
      Member.create!(project: project, principal: person, roles: [Role.find_by!(name: "Developer")])
    end
    %w[v2 v2.1 v3].each { |version| Version.create!(project: project, name: version) }
    [name, project.reload]
  end

  records["issues"].each do |issue|
    project = projects[issue["project"]]
    Issue.create!(id: issue["id"], project: project, author: admin, subject: issue["subject"],
                  tracker: Tracker.find_by!(name: issue["tracker"]), status: IssueStatus.find_by!(name: issue["status"]),
                  assigned_to: people[issue["assignee"]], estimated_hours: issue["estimate"],
                  fixed_version: project.versions.find_by!(name: issue["version"]))
  end
  Issue.update_all(created_on: Time.utc(2025, 1, 6), updated_on: Time.utc(2025, 1, 6))

  records["times"].each do |time|
    TimeEntry.create!(issue: Issue.find(time["issue"]["id"]), user: people[time["user"]], author: people[time["user"]],
                      activity: TimeEntryActivity.find_by!(name: time["activity"]), spent_on: time["day"],
                      hours: time["hours"])
  end
end
